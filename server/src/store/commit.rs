//! The statements that store one turn.

use std::collections::BTreeMap;

use super::caller::Caller;
use super::database::Database;
use super::outcome::Outcome;
use super::pieces::{self, IN_PIECES};
use super::seal::{Keys, Salt, Sealer};
use super::sql::{Cell, Salted, Statement, StoreError, salted};

const MOST_PARAMETERS: usize = 15;
const CREATE: Salted = salted!(
    "gatherflow_sessions",
    "id, position, revision, updated_at, expires_at, kept_until, record, started_at, outcome, sweep_at, lease_ends_at,
     version, flow, caller, caller_hash",
    "$1, $2, $3, $4, $5, $6, $7, $8, $9, $5, $10, $11, $12, $13, $14",
    "$15"
);
/// The condition lets only one of two racing inputs in, and none into a later session with the same id.
macro_rules! advance {
    ($indexed:literal) => {
        concat!(
            "UPDATE gatherflow_sessions
             SET position = $2, revision = $3, updated_at = $4, expires_at = $5, kept_until = $6, record = $7",
            $indexed,
            " WHERE id = $1 AND position = $2 - 1 AND started_at = $8 AND outcome = $9 AND expires_at > $4"
        )
    };
}
const ADVANCE: &str = advance!("");
const ADVANCE_AND_INDEX: &str = advance!(", sweep_at = $5, lease_ends_at = $10, outcome = $11");
const LOG: &str = "INSERT INTO gatherflow_inputs (session, position, entry) VALUES ($1, $2, $3)";
const KEEP_ANSWER: &str = "
    INSERT INTO gatherflow_answers (session, key, answer) VALUES ($1, $2, $3)
    ON CONFLICT (session, key) DO UPDATE SET answer = excluded.answer";
const KEEP_PIECE: &str =
    "INSERT INTO gatherflow_pieces (session, name, piece) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";

/// A session's row as it was last read or written. A commit that follows it fails if the row has moved on.
#[derive(Clone)]
pub(crate) struct Standing {
    pub(crate) caller: Option<Caller>,
    pub(crate) started_at: i64,
    pub(super) salt: Salt,
    /// How many entries its input log has.
    pub(super) position: i64,
    pub(super) outcome: Outcome,
    pub(super) expires_at: i64,
    pub(super) is_leased: bool,
}

impl Standing {
    /// For a session that is yet to be stored.
    pub(crate) fn new(caller: Option<Caller>, now: i64) -> Result<Self, StoreError> {
        let (salt, outcome) = (Salt::random()?, Outcome::Open);
        Ok(Self { caller, started_at: now, salt, position: 0, outcome, expires_at: now, is_leased: false })
    }

    pub(super) fn follow(&mut self, commit: &Commit<'_>) {
        self.position += 1;
        self.outcome = commit.outcome;
        self.expires_at = commit.expires_at;
        self.is_leased = commit.lease_ends_at.is_some();
    }
}

/// One turn of a session, written whole or not at all.
pub(crate) struct Commit<'a> {
    pub(crate) id: &'a str,
    pub(crate) flow: &'a str,
    pub(crate) version: &'a str,
    pub(crate) entry: &'a str,
    pub(crate) revision: u32,
    pub(crate) outcome: Outcome,
    pub(crate) record: &'a str,
    pub(crate) now: i64,
    /// When it stops taking inputs.
    pub(crate) expires_at: i64,
    /// When it is erased, which is no earlier.
    pub(crate) kept_until: i64,
    /// While a server makes a tool call: when another may take it over.
    pub(crate) lease_ends_at: Option<i64>,
    /// An idempotency key, and the answer that a repeat gets.
    pub(crate) keyed_answer: Option<(&'a str, &'a str)>,
    /// The bodies of notices for the outbox.
    pub(crate) notices: &'a [String],
}

impl Commit<'_> {
    /// For [`Database::apply`], less the notices.
    pub(super) fn statements(
        &self,
        database: &Database,
        keys: &Keys,
        before: &Standing,
    ) -> Result<Vec<Statement>, StoreError> {
        let (id, position, sealer) = (self.id, before.position + 1, keys.for_session(self.id, &before.salt));
        let mut row = Vec::with_capacity(MOST_PARAMETERS);
        row.extend([
            id.into(),
            position.into(),
            i64::from(self.revision).into(),
            self.now.into(),
            self.expires_at.into(),
            self.kept_until.into(),
            sealer.seal("record", self.record.as_bytes())?.into(),
            before.started_at.into(),
        ]);
        let (outcome, lease) = (self.outcome.name(), Cell::Integer(self.lease_ends_at));
        let mut statements = if before.position == 0 {
            row.extend([outcome.into(), lease, self.version.into(), self.flow.into()]);
            row.extend(sealer.caller_cells(before.caller.as_ref())?);
            database.insert_salted(&CREATE, row, id, &before.salt)
        } else if self.changes_an_index(before) {
            row.extend([before.outcome.name().into(), lease, outcome.into()]);
            vec![Statement::new(ADVANCE_AND_INDEX, row)]
        } else {
            row.push(outcome.into());
            vec![Statement::new(ADVANCE, row)]
        };
        let entry = sealer.seal("entry", self.entry.as_bytes())?;
        statements.push(Statement::new(LOG, [id.into(), position.into(), entry.into()]));
        if let Some((key, answer)) = self.keyed_answer {
            statements.extend(keep_answer(id, &sealer, key, answer)?);
        }
        Ok(statements)
    }

    fn changes_an_index(&self, before: &Standing) -> bool {
        let has_lease = before.is_leased || self.lease_ends_at.is_some();
        has_lease || self.outcome != before.outcome || self.expires_at < before.expires_at
    }
}

fn keep_answer(id: &str, sealer: &Sealer<'_>, key: &str, answer: &str) -> Result<Vec<Statement>, StoreError> {
    let keep = |text: &str| {
        Ok(Statement::new(KEEP_ANSWER, [id.into(), key.into(), sealer.seal("answer", text.as_bytes())?.into()]))
    };
    let Some(pieces) = pieces::cut(answer.as_bytes()) else { return keep(answer).map(|whole| vec![whole]) };
    let names = pieces.iter().map(|piece| sealer.piece_name(piece)).collect::<Result<Vec<_>, _>>()?;
    let distinct: BTreeMap<_, _> = names.iter().map(String::as_str).zip(pieces).collect();
    let keep_piece = |(name, piece)| {
        Ok(Statement::new(KEEP_PIECE, [id.into(), Cell::from(name), sealer.seal("piece", piece)?.into()]))
    };
    distinct.into_iter().map(keep_piece).chain([keep(&format!("{IN_PIECES}{}", names.join(",")))]).collect()
}
