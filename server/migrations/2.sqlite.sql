-- How the stored values begin: their format, and the id of their key.
CREATE TABLE gatherflow_seals (prefix BLOB PRIMARY KEY) STRICT;
INSERT INTO gatherflow_seals
SELECT DISTINCT substr(value, 1, CASE substr(value, 1, 1) WHEN x'00' THEN 1 ELSE 5 END) FROM (
    SELECT record AS value FROM gatherflow_sessions
    UNION ALL SELECT entry FROM gatherflow_inputs
    UNION ALL SELECT answer FROM gatherflow_answers
);
-- Free pages may hold deleted sessions in the clear. This row has the file rewritten.
INSERT OR IGNORE INTO gatherflow_seals SELECT x'00' FROM pragma_user_version WHERE user_version = 1;

CREATE TABLE gatherflow_pieces (
    session TEXT NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    name TEXT NOT NULL,
    piece BLOB NOT NULL,
    PRIMARY KEY (session, name)
) STRICT;

-- When SQLite moves a row between pages it can leave a copy that `secure_delete` never overwrites. So the salts, without
-- which a session cannot be decrypted, are kept in rows that never move: of one size, added at the end, and never
-- deleted. A slot is zeroed when its session goes, and then used again.
CREATE TABLE gatherflow_slots (slot INTEGER PRIMARY KEY, salt BLOB NOT NULL) STRICT;
CREATE TABLE gatherflow_slot_owners (
    slot INTEGER PRIMARY KEY,
    session TEXT UNIQUE REFERENCES gatherflow_sessions ON DELETE SET NULL
) STRICT;
CREATE VIEW gatherflow_salts AS SELECT session, salt FROM gatherflow_slot_owners JOIN gatherflow_slots USING (slot);

CREATE TRIGGER gatherflow_fill_slot INSTEAD OF INSERT ON gatherflow_salts BEGIN
    INSERT INTO gatherflow_slot_owners (slot, session)
    VALUES ((SELECT slot FROM gatherflow_slot_owners WHERE session IS NULL LIMIT 1), NEW.session)
    ON CONFLICT (slot) DO UPDATE SET session = excluded.session;
    INSERT INTO gatherflow_slots (slot, salt)
    VALUES ((SELECT slot FROM gatherflow_slot_owners WHERE session = NEW.session), NEW.salt)
    ON CONFLICT (slot) DO UPDATE SET salt = excluded.salt;
END;
CREATE TRIGGER gatherflow_zero_slot AFTER UPDATE ON gatherflow_slot_owners WHEN NEW.session IS NULL BEGIN
    UPDATE gatherflow_slots SET salt = zeroblob(16) WHERE slot = NEW.slot;
END;

INSERT INTO gatherflow_salts (session, salt) SELECT id, randomblob(16) FROM gatherflow_sessions;
