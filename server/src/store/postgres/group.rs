//! Changes that arrive together go to PostgreSQL as one statement, so they share its parsing, planning and commit.
//!
//! Each kind of statement among them becomes one part of a `WITH`, which takes its parameters as arrays.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use deadpool_postgres::Pool;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};

use super::connection::{TIMEOUT, connect, give_up_on};
use crate::store::sql::{Cell, Statement, StoreError};

const MAX_CHANGES: usize = 512;
const MAX_BYTES: usize = 4 << 20;
/// A group gathers while the one before it is written, unless that takes longer than this.
const PATIENCE: Duration = Duration::from_millis(50);

struct Change {
    statements: Vec<Statement>,
    reply: oneshot::Sender<Result<bool, StoreError>>,
}

impl Change {
    fn session(&self) -> &str {
        self.statements.first().and_then(|first| first.parameters.first()).map_or("", Cell::as_text)
    }

    fn size(&self) -> usize {
        self.statements.iter().flat_map(|it| &it.parameters).filter_map(Cell::as_bytes).map(<[u8]>::len).sum()
    }
}

/// Its task ends when it is dropped.
pub(super) struct Grouper(mpsc::UnboundedSender<Change>);

impl Grouper {
    pub(super) fn spawn(pool: Pool) -> Self {
        let (changes, queue) = mpsc::unbounded_channel();
        tokio::spawn(write_all(pool, queue));
        Self(changes)
    }

    pub(super) async fn apply(&self, statements: Vec<Statement>) -> Result<bool, StoreError> {
        let (reply, outcome) = oneshot::channel();
        // A change that cannot be sent drops its `reply`, which the next line notices.
        let _ = self.0.send(Change { statements, reply });
        outcome.await.map_err(|_| StoreError::closed())?
    }
}

async fn write_all(pool: Pool, mut queue: mpsc::UnboundedReceiver<Change>) {
    let mut waiting = Vec::new();
    while !waiting.is_empty() || queue.recv_many(&mut waiting, MAX_CHANGES).await > 0 {
        waiting.extend(std::iter::from_fn(|| queue.try_recv().ok()));
        let _ = timeout(PATIENCE, tokio::spawn(write(pool.clone(), take_group(&mut waiting)))).await;
    }
}

/// One statement cannot change a row twice, so a session's second change stays for the next group. The group is in order
/// of id, so that two servers seldom lock rows in opposite orders.
fn take_group(waiting: &mut Vec<Change>) -> Vec<Change> {
    let (mut group, mut bytes) = (BTreeMap::new(), 0);
    for change in std::mem::take(waiting) {
        if group.len() < MAX_CHANGES && bytes < MAX_BYTES && !group.contains_key(change.session()) {
            bytes += change.size();
            group.insert(change.session().to_owned(), change);
        } else {
            waiting.push(change);
        }
    }
    group.into_values().collect()
}

async fn write(pool: Pool, group: Vec<Change>) {
    let mut groups = vec![group];
    while let Some(mut group) = groups.pop() {
        let outcome = match run(&pool, &group).await {
            // Nothing was written, so each half is tried by itself.
            Ok(Err(error)) if group.len() > 1 && error.code().is_some_and(may_spare_others) => {
                groups.extend([group.split_off(group.len() / 2), group]);
                continue;
            }
            outcome => outcome.and_then(|applied| Ok(applied?)),
        };
        for change in group {
            let is_applied = outcome.as_ref().map(|applied| applied.contains(change.session())).map_err(Clone::clone);
            let _ = change.reply.send(is_applied);
        }
    }
}

/// Whether the error can be one change's alone, or come of the group's size, as a deadlock can.
fn may_spare_others(code: &SqlState) -> bool {
    // Bad data, a constraint, a rollback, a limit, and a trigger's exception.
    ["22", "23", "40", "54", "P0"].iter().any(|class| code.code().starts_with(class))
}

/// The sessions whose change was applied, or why PostgreSQL refused the statement.
async fn run(pool: &Pool, group: &[Change]) -> Result<Result<BTreeSet<String>, tokio_postgres::Error>, StoreError> {
    let (sql, arrays) = combine(group);
    let parameters: Vec<_> =
        arrays.iter().map(|(array, kind)| (&**array as &(dyn ToSql + Sync), kind.clone())).collect();
    let client = connect(pool).await?;
    let rows = timeout(TIMEOUT, client.query_typed(&sql, &parameters)).await.map_err(|_| give_up_on(client))?;
    Ok(rows.and_then(|rows| rows.iter().map(|row| row.try_get(0)).collect()))
}

type Array<'a> = (Box<dyn ToSql + Sync + Send + 'a>, Type);

fn combine(group: &[Change]) -> (String, Vec<Array<'_>>) {
    // The first statements sort before those that depend on them.
    let mut kinds = BTreeMap::<_, Vec<&[Cell]>>::new();
    for (place, statement) in group.iter().flat_map(|change| change.statements.iter().enumerate()) {
        kinds.entry((place > 0, &*statement.sql)).or_default().push(&statement.parameters);
    }
    let (mut parts, mut firsts, mut arrays) = (Vec::new(), Vec::new(), Vec::new());
    for ((is_dependent, sql), rows) in kinds {
        let (name, width) = (format!("part{}", parts.len()), rows.first().map_or(0, |row| row.len()));
        let numbered = |prefix, first| (first..first + width).map(|it| format!("{prefix}{it}")).collect::<Vec<_>>();
        let source =
            format!("unnest({}) AS given ({})", numbered('$', arrays.len() + 1).join(","), numbered('c', 1).join(","));
        arrays.extend((0..width).map(|column| array(rows.iter().filter_map(|row| row.get(column)).collect())));
        if is_dependent {
            let source = format!("{source} WHERE c1 IN ({})", firsts.join(" UNION ALL "));
            parts.push(format!("{name} AS ({})", for_each_row(sql, &source)));
        } else {
            parts.push(format!("{name} AS ({} RETURNING id)", for_each_row(sql, &source)));
            firsts.push(format!("SELECT id FROM {name}"));
        }
    }
    (format!("WITH {} {}", parts.join(", "), firsts.join(" UNION ALL ")), arrays)
}

/// `sql`, done for each row of `source`, whose columns `c1`, `c2` and so on stand for its parameters.
fn for_each_row(sql: &str, source: &str) -> String {
    let sql = sql.replace('$', "c");
    if let Some((insert, rest)) = sql.split_once("VALUES (") {
        return format!("{insert} SELECT {}", rest.replacen(')', &format!(" FROM {source}"), 1));
    }
    let joining = if sql.trim_start().starts_with("DELETE") { "USING" } else { "FROM" };
    sql.replacen("WHERE", &format!("{joining} {source} WHERE"), 1)
}

fn array(cells: Vec<&Cell>) -> Array<'_> {
    let values = cells.iter().copied();
    match cells.first() {
        Some(Cell::Integer(_)) => (Box::new(Vec::from_iter(values.map(Cell::as_integer))), Type::INT8_ARRAY),
        Some(Cell::Text(_)) => (Box::new(Vec::from_iter(values.map(Cell::as_text))), Type::TEXT_ARRAY),
        _ => (Box::new(Vec::from_iter(values.map(Cell::as_bytes))), Type::BYTEA_ARRAY),
    }
}
