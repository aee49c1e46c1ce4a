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

-- The server fills in the flow, outcome, caller and times of a session whose outcome is empty, since that needs its key.
ALTER TABLE gatherflow_sessions ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gatherflow_sessions ADD COLUMN flow TEXT NOT NULL DEFAULT '';
ALTER TABLE gatherflow_sessions ADD COLUMN outcome TEXT NOT NULL DEFAULT '';
ALTER TABLE gatherflow_sessions ADD COLUMN started_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gatherflow_sessions ADD COLUMN updated_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gatherflow_sessions ADD COLUMN kept_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gatherflow_sessions ADD COLUMN sweep_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE gatherflow_sessions ADD COLUMN caller BLOB;
ALTER TABLE gatherflow_sessions ADD COLUMN caller_hash BLOB;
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
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    kept_until INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    caller BLOB,
    caller_hash BLOB,
    body BLOB NOT NULL
) STRICT;
CREATE INDEX gatherflow_outbox_due ON gatherflow_outbox (due_at);
CREATE INDEX gatherflow_outbox_expiry ON gatherflow_outbox (kept_until);
CREATE INDEX gatherflow_outbox_by_session ON gatherflow_outbox (session);
CREATE INDEX gatherflow_outbox_by_caller ON gatherflow_outbox (caller_hash) WHERE caller_hash IS NOT NULL;

-- When SQLite moves a row between pages it can leave a copy that `secure_delete` never overwrites. So the salts, without
-- which a session or a notice cannot be decrypted, are kept in rows that never move: of one size, added at the end, and
-- never deleted. A slot is zeroed when its owner goes, and then used again.
CREATE TABLE gatherflow_slots (slot INTEGER PRIMARY KEY, salt BLOB NOT NULL) STRICT;
CREATE TABLE gatherflow_slot_owners (slot INTEGER PRIMARY KEY, session TEXT UNIQUE) STRICT;
CREATE VIEW gatherflow_salts AS SELECT session, salt FROM gatherflow_slot_owners JOIN gatherflow_slots USING (slot);
CREATE VIEW gatherflow_notice_salts AS SELECT session, salt FROM gatherflow_salts;

CREATE TRIGGER gatherflow_fill_slot INSTEAD OF INSERT ON gatherflow_salts BEGIN
    INSERT INTO gatherflow_slot_owners (slot, session)
    VALUES ((SELECT slot FROM gatherflow_slot_owners WHERE session IS NULL LIMIT 1), NEW.session)
    ON CONFLICT (slot) DO UPDATE SET session = excluded.session;
    INSERT INTO gatherflow_slots (slot, salt)
    VALUES ((SELECT slot FROM gatherflow_slot_owners WHERE session = NEW.session), NEW.salt)
    ON CONFLICT (slot) DO UPDATE SET salt = excluded.salt;
END;
CREATE TRIGGER gatherflow_free_session_slot AFTER DELETE ON gatherflow_sessions BEGIN
    UPDATE gatherflow_slot_owners SET session = NULL WHERE session = OLD.id;
END;
CREATE TRIGGER gatherflow_free_notice_slot AFTER DELETE ON gatherflow_outbox BEGIN
    UPDATE gatherflow_slot_owners SET session = NULL WHERE session = OLD.id;
END;
CREATE TRIGGER gatherflow_zero_slot AFTER UPDATE ON gatherflow_slot_owners WHEN NEW.session IS NULL BEGIN
    UPDATE gatherflow_slots SET salt = zeroblob(16) WHERE slot = NEW.slot;
END;

INSERT INTO gatherflow_salts (session, salt) SELECT id, randomblob(16) FROM gatherflow_sessions;
