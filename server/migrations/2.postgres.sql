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

-- The server fills in the flow, outcome, caller and times of a session whose outcome is empty, since that needs its key.
ALTER TABLE gatherflow_sessions
    DROP COLUMN reply,
    ADD COLUMN position BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN flow TEXT COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN outcome TEXT COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN started_at BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN updated_at BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN kept_until BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN sweep_at BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN caller BYTEA,
    ADD COLUMN caller_hash BYTEA,
    ADD COLUMN salt BYTEA NOT NULL DEFAULT uuid_send(gen_random_uuid());
-- A record stays in its row, and is rewritten on the same page if there is room.
ALTER TABLE gatherflow_sessions ALTER COLUMN salt DROP DEFAULT, SET (toast_tuple_target = 8160, fillfactor = 70);
CREATE VIEW gatherflow_salts AS SELECT id AS session, salt FROM gatherflow_sessions;
UPDATE gatherflow_sessions SET kept_until = expires_at, sweep_at = expires_at,
    position = (SELECT coalesce(max(position), 0) FROM gatherflow_inputs WHERE session = id);

-- A turn changes no indexed column unless it ends the session, shortens its life or involves a lease. So expiry has no index
-- of its own: upkeep looks at a session at `sweep_at`, which is never after `expires_at`, and puts it off if it is still in use.
DROP INDEX gatherflow_expiry;
CREATE INDEX gatherflow_sweep ON gatherflow_sessions (sweep_at);
CREATE INDEX gatherflow_by_outcome ON gatherflow_sessions (outcome, started_at, id);
CREATE INDEX gatherflow_by_flow ON gatherflow_sessions (flow, outcome, started_at, id);
CREATE INDEX gatherflow_by_caller ON gatherflow_sessions (caller_hash, started_at, id) WHERE caller_hash IS NOT NULL;

-- A notice can outlive its session, so it has its own salt and its own copy of the caller.
CREATE TABLE gatherflow_outbox (
    id TEXT COLLATE "C" PRIMARY KEY,
    session TEXT COLLATE "C" NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    kept_until BIGINT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    caller BYTEA,
    caller_hash BYTEA,
    body BYTEA NOT NULL,
    salt BYTEA NOT NULL
);
CREATE VIEW gatherflow_notice_salts AS SELECT id AS session, salt FROM gatherflow_outbox;
CREATE INDEX gatherflow_outbox_due ON gatherflow_outbox (due_at);
CREATE INDEX gatherflow_outbox_expiry ON gatherflow_outbox (kept_until);
CREATE INDEX gatherflow_outbox_by_session ON gatherflow_outbox (session);
CREATE INDEX gatherflow_outbox_by_caller ON gatherflow_outbox (caller_hash) WHERE caller_hash IS NOT NULL;
