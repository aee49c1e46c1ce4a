CREATE TABLE gatherflow_flows (
    version TEXT PRIMARY KEY,
    sources TEXT NOT NULL
) STRICT;

CREATE TABLE gatherflow_sessions (
    id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    revision INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    lease_ends_at INTEGER,
    record BLOB NOT NULL,
    -- Neither read nor written.
    reply BLOB
) STRICT;
CREATE INDEX gatherflow_expiry ON gatherflow_sessions (expires_at);
CREATE INDEX gatherflow_leases ON gatherflow_sessions (lease_ends_at) WHERE lease_ends_at IS NOT NULL;

CREATE TABLE gatherflow_inputs (
    session TEXT NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    position INTEGER NOT NULL,
    entry BLOB NOT NULL,
    PRIMARY KEY (session, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE gatherflow_answers (
    session TEXT NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    key TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (session, key)
) STRICT;
