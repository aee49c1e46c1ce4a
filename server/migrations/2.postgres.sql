-- How the stored values begin: their format, and the id of their key.
CREATE TABLE gatherflow_seals (prefix BYTEA PRIMARY KEY);
INSERT INTO gatherflow_seals
SELECT DISTINCT substr(value, 1, CASE get_byte(value, 0) WHEN 0 THEN 1 ELSE 5 END) FROM (
    SELECT record AS value FROM gatherflow_sessions
    UNION ALL SELECT entry FROM gatherflow_inputs
    UNION ALL SELECT answer FROM gatherflow_answers
) AS stored;

CREATE TABLE gatherflow_pieces (
    session TEXT COLLATE "C" NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    name TEXT COLLATE "C" NOT NULL,
    piece BYTEA NOT NULL,
    PRIMARY KEY (session, name)
);

CREATE TABLE gatherflow_salts (
    session TEXT COLLATE "C" PRIMARY KEY REFERENCES gatherflow_sessions ON DELETE CASCADE,
    salt BYTEA NOT NULL
);
INSERT INTO gatherflow_salts SELECT id, uuid_send(gen_random_uuid()) FROM gatherflow_sessions;
