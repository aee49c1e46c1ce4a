//! Finds sessions, newest first. A page costs the same wherever it is, since each is read from an index in order.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::caller::Caller;
use super::database::Database;
use super::outcome::Outcome;
use super::seal::Salt;
use super::sql::{Cell, Row, Statement, StoreError};
use super::{CHAT_PREFIX, Store};

const COLUMNS: &str = "started_at, id, flow, version, outcome, updated_at, revision, caller";
const SALT: &str = "(SELECT salt FROM gatherflow_salts WHERE session = found.id)";
const NEWEST_FIRST: &str = "ORDER BY started_at DESC, id DESC LIMIT $5";
const IN_RANGE: &str = "started_at >= $1 AND (started_at, id) < ($2, $3) AND kept_until > $4";
/// A notice is listed after its session, so one of the two is seen even if the session expires in between.
const CALLS_FROM: [&str; 2] = [
    "SELECT id, id, (SELECT salt FROM gatherflow_salts WHERE session = t.id), caller
     FROM gatherflow_sessions t WHERE caller_hash = $1",
    "SELECT session, id, (SELECT salt FROM gatherflow_notice_salts s WHERE s.session = t.id), caller
     FROM gatherflow_outbox t WHERE caller_hash = $1",
];

/// Which sessions to find. The default finds all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// They began at this time or later, in Unix milliseconds.
    pub since: Option<i64>,
    /// They began before this time.
    pub until: Option<i64>,
    /// Their flow's name.
    pub flow: Option<String>,
    /// How they ended.
    pub outcome: Option<Outcome>,
    /// The `caller.from` that they began with.
    pub caller: Option<Caller>,
}

/// What a list shows of a session.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// Its flow's name.
    pub flow: String,
    /// The version of the flow that it began with.
    pub version: String,
    /// How it ended.
    pub outcome: Outcome,
    /// In Unix milliseconds.
    pub started_at: i64,
    /// When it took its last input.
    pub updated_at: i64,
    /// 1 after the start, and one more for each input.
    pub revision: u32,
    /// The `caller.from` that it began with.
    pub caller: Option<Caller>,
    salt: Salt,
}

impl Summary {
    /// Whether it is a chat on the web page. One that has ended is stored only by a server that was told to keep it.
    pub fn is_chat(&self) -> bool {
        self.id.starts_with(CHAT_PREFIX)
    }
}

/// Some of the results, and where the rest begin.
#[derive(Debug)]
#[non_exhaustive]
pub struct Page<Item> {
    /// Newest first.
    pub items: Vec<Item>,
    /// None on the last page.
    pub next: Option<Cursor>,
}

/// A place in a list. Sessions that begin or go meanwhile do not move it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor(i64, String);

impl Cursor {
    /// Reads what a cursor prints as.
    pub fn parse(text: &str) -> Option<Self> {
        let (time, id) = text.split_once('.').filter(|_| text.bytes().all(|byte| byte.is_ascii_graphic()))?;
        Some(Self(time.parse().ok()?, id.to_owned()))
    }

    fn after(summary: &Summary) -> Self {
        Self(summary.started_at, summary.id.clone())
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

type StoredLog = Result<Option<(String, Vec<String>)>, StoreError>;

/// The store as it is at one time. Sessions that are past their time then are not found.
pub(crate) struct Search<'a> {
    pub(super) store: &'a Store,
    pub(super) now: i64,
}

impl Search<'_> {
    pub(crate) async fn page(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Page<Summary>, StoreError> {
        let end = Cursor(filter.until.unwrap_or(i64::MAX), String::new());
        let mut from = after.map_or(&end, |after| after.min(&end)).clone();
        // One more than the page shows whether another follows.
        let (mut items, wanted) = (Vec::new(), limit + 1);
        while items.len() < wanted {
            let rows = self.store.database.read(self.statement(filter, &from, wanted)?).await?;
            let found = rows.into_iter().map(|row| self.read(row)).collect::<Result<Vec<_>, _>>()?;
            let more = found.get(limit).map(Cursor::after);
            items.extend(found.into_iter().filter(|summary| filter.takes(summary)));
            let Some(more) = more else { break };
            from = more;
        }
        let has_more = items.len() > limit;
        items.truncate(limit);
        Ok(Page { next: items.last().filter(|_| has_more).map(Cursor::after), items })
    }

    pub(crate) async fn one(&self, id: &str) -> Result<Option<Summary>, StoreError> {
        let sql = format!("SELECT {COLUMNS}, {SALT} FROM gatherflow_sessions found WHERE id = $1 AND kept_until > $2");
        let mut rows = self.store.database.read(Statement::new(sql, [id.into(), self.now.into()])).await?;
        rows.pop().map(|row| self.read(row)).transpose()
    }

    /// The record and the input log of each session. None for one that has gone meanwhile.
    pub(crate) async fn logs(&self, sessions: &[Summary]) -> Result<Vec<StoredLog>, StoreError> {
        let mut sealed = BTreeMap::<_, BTreeMap<_, _>>::new();
        if !sessions.is_empty() {
            let ids = (1..=sessions.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
            let sql = format!(
                "SELECT session, position, entry FROM gatherflow_inputs WHERE session IN ({ids})
                 UNION ALL SELECT id, CAST(0 AS BIGINT), record FROM gatherflow_sessions WHERE id IN ({ids})"
            );
            let ids: Vec<_> = sessions.iter().map(|summary| Cell::from(summary.id.as_str())).collect();
            for mut row in self.store.database.read(Statement::new(sql, ids)).await? {
                sealed.entry(row.text()?).or_default().insert(row.integer()?, row.bytes()?);
            }
        }
        let open = |summary: &Summary| {
            let sealer = self.store.keys.for_session(&summary.id, &summary.salt);
            let mut values = sealed.get(&summary.id).into_iter().flat_map(BTreeMap::values);
            let Some(record) = values.next() else { return Ok(None) };
            let entries = values.map(|entry| sealer.open_text("entry", entry)).collect::<Result<_, _>>()?;
            Ok(Some((sealer.open_text("record", record)?, entries)))
        };
        Ok(sessions.iter().map(open).collect())
    }

    /// The ids of all of a caller's sessions, with those that have expired or left only a notice.
    /// None if the number has no country's code, and fits callers in several countries.
    pub(crate) async fn sessions_of(&self, caller: &Caller) -> Result<Option<BTreeSet<String>>, StoreError> {
        let (mut sessions, mut numbers) = (BTreeSet::new(), BTreeSet::new());
        let hashes = self.store.keys.caller_hashes(caller)?;
        let reads = CALLS_FROM.map(|sql| hashes.iter().map(move |hash| Statement::new(sql, [hash.clone().into()])));
        for read in Vec::from_iter(reads.into_iter().flatten()) {
            for mut row in self.store.database.read(read).await? {
                let (session, owner, salt) = (row.text()?, row.text()?, Salt(row.bytes()?));
                let stored = self.store.keys.for_session(&owner, &salt).open_caller(row.optional_bytes()?);
                if let Some(stored) = stored.filter(|stored| stored.matches(caller)) {
                    sessions.insert(session);
                    numbers.insert(stored);
                }
            }
        }
        Ok((numbers.iter().filter(|number| number.has_country()).count() < 2).then_some(sessions))
    }

    /// Merges one ordered range of an index for each outcome, or for each key that a caller may be hashed with.
    pub(super) fn statement(&self, filter: &Filter, from: &Cursor, limit: usize) -> Result<Statement, StoreError> {
        let since = filter.since.unwrap_or(i64::MIN);
        let mut parameters: Vec<Cell> =
            vec![since.into(), from.0.into(), from.1.as_str().into(), self.now.into(), (limit as i64).into()];
        let outcomes = Outcome::ALL.into_iter().filter(|outcome| filter.outcome.is_none_or(|it| it == *outcome));
        let outcomes = outcomes.map(|outcome| Cell::from(outcome.name()));
        let (index, column, values): (_, _, Vec<_>) = match (&filter.caller, &filter.flow) {
            (Some(caller), _) => {
                ("caller", "caller_hash", self.store.keys.caller_hashes(caller)?.into_iter().map(Cell::from).collect())
            }
            (None, Some(flow)) => {
                // PostgreSQL takes no NUL in a text. No flow has one, nor a slash.
                parameters.push(flow.replace('\0', "/").as_str().into());
                ("flow", "flow = $6 AND outcome", outcomes.collect())
            }
            (None, None) => ("outcome", "outcome", outcomes.collect()),
        };
        // SQLite keeps no statistics, and would read all of an outcome to find a flow.
        let is_sqlite = matches!(self.store.database, Database::Sqlite(_));
        let hint = if is_sqlite { format!("INDEXED BY gatherflow_by_{index}") } else { String::new() };
        let range = |value| {
            parameters.push(value);
            let place = parameters.len();
            format!(
                "SELECT * FROM (SELECT {COLUMNS} FROM gatherflow_sessions {hint}
                 WHERE {column} = ${place} AND {IN_RANGE} {NEWEST_FIRST}) AS part"
            )
        };
        let ranges = values.into_iter().map(range).collect::<Vec<_>>().join(" UNION ALL ");
        let sql = format!("SELECT {COLUMNS}, {SALT} FROM ({ranges} {NEWEST_FIRST}) AS found {NEWEST_FIRST}");
        Ok(Statement::new(sql, parameters))
    }

    fn read(&self, mut row: Row) -> Result<Summary, StoreError> {
        let (started_at, id, flow, version) = (row.integer()?, row.text()?, row.text()?, row.text()?);
        let (outcome, updated_at, revision) = (Outcome::read(&mut row)?, row.integer()?, row.count()?);
        let (caller, salt) = (row.optional_bytes()?, Salt(row.bytes()?));
        let caller = self.store.keys.for_session(&id, &salt).open_caller(caller);
        Ok(Summary { id, flow, version, outcome, started_at, updated_at, revision, caller, salt })
    }
}

impl Filter {
    /// What the index of callers leaves open: it knows only how a number ends.
    fn takes(&self, summary: &Summary) -> bool {
        self.flow.as_ref().is_none_or(|flow| *flow == summary.flow)
            && self.outcome.is_none_or(|outcome| outcome == summary.outcome)
            && self.caller.as_ref().is_none_or(|caller| summary.caller.as_ref().is_some_and(|it| it.matches(caller)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Keys;

    #[tokio::test]
    async fn every_search_reads_the_index_that_answers_it() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("a.db").to_str().unwrap(), Keys::default(), 0).await.unwrap();
        let (flow, outcome) = (Some("menu".to_owned()), Some(Outcome::Failed));
        let filters = [
            (Filter::default(), "by_outcome (outcome=? AND started_at>? AND (started_at,id)<"),
            (
                Filter { flow: flow.clone(), outcome, ..Filter::default() },
                "by_flow (flow=? AND outcome=? AND started_at>",
            ),
            (
                Filter { flow, outcome, caller: Caller::parse("5550123"), ..Filter::default() },
                "by_caller (caller_hash=? AND",
            ),
        ];
        for (filter, index) in filters {
            let Statement { sql, parameters, .. } =
                store.search(0).statement(&filter, &Cursor(9, "a".into()), 5).unwrap();
            let plan =
                store.database.read(Statement::new(format!("EXPLAIN QUERY PLAN {sql}"), parameters)).await.unwrap();
            let detail =
                |mut row: Row| (0..3).try_for_each(|_| row.cell().map(drop)).and_then(|()| row.text()).unwrap();
            let reads: Vec<_> =
                plan.into_iter().map(detail).filter(|step| step.contains("gatherflow_sessions")).collect();
            assert!(!reads.is_empty() && reads.iter().all(|step| step.contains(index)), "{reads:#?}");
        }
    }
}
