//! PostgreSQL, through a pool that opens connections again when they are lost.
//!
//! No statement is prepared under a name, and nothing is set beyond a transaction. So it works behind a pooler such as
//! PgBouncer, which may give each transaction another of the database's connections.

mod address;
mod connection;
mod group;
mod tls;

use std::time::Duration;

use connection::{TIMEOUT, connect, give_up_on, unavailable};
use deadpool_postgres::{Client, Manager, Pool};
use futures_util::FutureExt;
use futures_util::future::maybe_done;
use group::Grouper;
use tokio::time::timeout;
use tokio_postgres::NoTls;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Cell, Opening, Row, Statement, StoreError, check_format, migrations_after};

const MIGRATIONS: &[&str] =
    &[include_str!("../../../migrations/1.postgres.sql"), include_str!("../../../migrations/2.postgres.sql")];
const MAX_CONNECTIONS: usize = 16;
/// The lock lets many servers start at once. Its number is arbitrary.
const BEGIN_MIGRATION: &str = "
    SET LOCAL client_min_messages = warning;
    SELECT pg_advisory_xact_lock(1734765687);
    CREATE TABLE IF NOT EXISTS gatherflow_format (version BIGINT PRIMARY KEY)";

pub(super) struct Postgres {
    pool: Pool,
    grouper: Grouper,
}

impl Postgres {
    pub(super) async fn open(url: &str, opening: Opening) -> Result<Self, StoreError> {
        let manager = match address::parse(url)? {
            (config, Some(tls)) => Manager::new(config, MakeRustlsConnect::new(tls.client_config()?)),
            (config, None) => Manager::new(config, NoTls),
        };
        let pool = Pool::builder(manager).max_size(MAX_CONNECTIONS).build().map_err(|error| unavailable(&error))?;
        let mut client = connect(&pool).await?;
        match opening {
            Opening::ToServe => migrate(&mut client).await?,
            Opening::AsItIs => check_format(format_of(&client).await?, MIGRATIONS)?,
        }
        Ok(Self { grouper: Grouper::spawn(pool.clone()), pool })
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        let client = connect(&self.pool).await?;
        Ok(timeout(time_for(&statement), run(&client, &statement)).await.map_err(|_| give_up_on(client))??)
    }

    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Vec<Row>, StoreError> {
        let client = connect(&self.pool).await?;
        let time = statements.iter().map(time_for).max().unwrap_or(TIMEOUT);
        let outcome = timeout(time, transact(&client, &statements)).await.map_err(|_| give_up_on(client))?;
        Ok(outcome?)
    }

    pub(super) async fn apply(&self, statements: Vec<Statement>) -> Result<bool, StoreError> {
        self.grouper.apply(statements).await
    }

    pub(super) async fn compact(&self) -> Result<(), StoreError> {
        let sql = "
            VACUUM FULL gatherflow_sessions, gatherflow_inputs, gatherflow_answers, gatherflow_pieces, gatherflow_outbox";
        Ok(connect(&self.pool).await?.batch_execute(sql).await?)
    }
}

fn time_for(statement: &Statement) -> Duration {
    if statement.has_deadline { TIMEOUT } else { Duration::MAX }
}

/// 0 if there are no tables yet.
async fn format_of(client: &tokio_postgres::Client) -> Result<i64, StoreError> {
    match client.query_typed("SELECT max(version) FROM gatherflow_format", &[]).await {
        Err(error) if error.code() == Some(&SqlState::UNDEFINED_TABLE) => Ok(0),
        rows => Ok(rows?.first().and_then(|row| row.try_get(0).ok()).unwrap_or(0)),
    }
}

async fn migrate(client: &mut Client) -> Result<(), StoreError> {
    let transaction = client.transaction().await?;
    transaction.batch_execute(BEGIN_MIGRATION).await?;
    let applied = format_of(transaction.client()).await?;
    for (script, version) in migrations_after(applied, MIGRATIONS)?.iter().zip(applied + 1..) {
        transaction.batch_execute(script).await?;
        transaction.query_typed("INSERT INTO gatherflow_format VALUES ($1)", &[(&version, Type::INT8)]).await?;
    }
    Ok(transaction.commit().await?)
}

/// One round trip: every statement is queued, in order, before any answer is awaited. So a caller that goes away leaves
/// no transaction open. After a statement has failed, `COMMIT` rolls back.
async fn transact(client: &Client, statements: &[Statement]) -> Result<Vec<Row>, tokio_postgres::Error> {
    let (begin, commit) = ([Statement::new("BEGIN", [])], [Statement::new("COMMIT", [])]);
    let mut queued = Vec::new();
    for statement in begin.iter().chain(statements).chain(&commit) {
        let mut running = Box::pin(maybe_done(run(client, statement)));
        running.as_mut().now_or_never();
        queued.push(running);
    }
    let mut outcomes = Vec::new();
    for mut running in queued {
        running.as_mut().await;
        outcomes.extend(running.as_mut().take_output());
    }
    Ok(outcomes.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

async fn run(client: &Client, statement: &Statement) -> Result<Vec<Row>, tokio_postgres::Error> {
    let parameters: Vec<_> = statement.parameters.iter().map(parameter).collect();
    client.query_typed(&statement.sql, &parameters).await?.iter().map(read_row).collect()
}

fn parameter(cell: &Cell) -> (&(dyn ToSql + Sync), Type) {
    match cell {
        Cell::Integer(integer) => (integer, Type::INT8),
        Cell::Text(text) => (text, Type::TEXT),
        Cell::Bytes(bytes) => (bytes, Type::BYTEA),
    }
}

fn read_row(row: &tokio_postgres::Row) -> Result<Row, tokio_postgres::Error> {
    let cells = row.columns().iter().enumerate().map(|(index, column)| match *column.type_() {
        Type::INT8 => row.try_get(index).map(Cell::Integer),
        Type::TEXT => row.try_get(index).map(Cell::Text),
        _ => row.try_get(index).map(Cell::Bytes),
    });
    cells.collect::<Result<_, _>>().map(Row::new)
}
