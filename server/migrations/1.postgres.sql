CREATE TABLE gatherflow_flows (
    version TEXT PRIMARY KEY,
    sources TEXT NOT NULL
);

CREATE TABLE gatherflow_sessions (
    id TEXT COLLATE "C" PRIMARY KEY,
    version TEXT NOT NULL,
    revision BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    lease_ends_at BIGINT,
    record BYTEA NOT NULL,
    -- Neither read nor written.
    reply BYTEA
);
CREATE INDEX gatherflow_expiry ON gatherflow_sessions (expires_at);
CREATE INDEX gatherflow_leases ON gatherflow_sessions (lease_ends_at) WHERE lease_ends_at IS NOT NULL;

CREATE TABLE gatherflow_inputs (
    session TEXT COLLATE "C" NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    position BIGINT NOT NULL,
    entry BYTEA NOT NULL,
    PRIMARY KEY (session, position)
);

CREATE TABLE gatherflow_answers (
    session TEXT COLLATE "C" NOT NULL REFERENCES gatherflow_sessions ON DELETE CASCADE,
    key TEXT COLLATE "C" NOT NULL,
    answer BYTEA NOT NULL,
    PRIMARY KEY (session, key)
);
