//! PostgreSQL, through a pool that opens connections again when they are lost.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use deadpool_postgres::{Client, Manager, Pool, PoolError};
use futures_util::future::{join3, try_join_all};
use tokio::time::timeout;
use tokio_postgres::NoTls;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::sql::{Cell, Row, Statement, StoreError, Written, migrations_after};

const MIGRATIONS: &[&str] = &[include_str!("../../migrations/1.postgres.sql")];
const MAX_CONNECTIONS: usize = 16;
/// For getting a connection, and again for its answer.
const TIMEOUT: Duration = Duration::from_secs(4);
/// The lock lets many servers start at once. Its number is arbitrary.
const BEGIN_MIGRATION: &str = "
    SET LOCAL client_min_messages = warning;
    SELECT pg_advisory_xact_lock(1734765687);
    CREATE TABLE IF NOT EXISTS gatherflow_format (version BIGINT PRIMARY KEY)";

pub(super) struct Postgres {
    pool: Pool,
}

impl Postgres {
    pub(super) async fn open(url: &str) -> Result<Self, StoreError> {
        let pool = Pool::builder(manager(url.parse()?)?).max_size(MAX_CONNECTIONS).build();
        let postgres = Self { pool: pool.map_err(|error| unavailable(&error))? };
        migrate(&mut postgres.connection().await?).await?;
        Ok(postgres)
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        let client = self.connection().await?;
        let rows = timeout(TIMEOUT, async {
            let prepared = client.prepare_cached(statement.sql).await?;
            run(&client, &prepared, &statement).await
        });
        Ok(rows.await.map_err(|_| give_up_on(client))??)
    }

    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Written, StoreError> {
        let client = self.connection().await?;
        let outcome = timeout(TIMEOUT, transact(&client, &statements)).await.map_err(|_| give_up_on(client))?;
        let conflicts = [SqlState::UNIQUE_VIOLATION, SqlState::FOREIGN_KEY_VIOLATION];
        match outcome {
            Err(error) if error.code().is_some_and(|code| conflicts.contains(code)) => Ok(Written::Conflict),
            rows => Ok(Written::Committed(rows?)),
        }
    }

    async fn connection(&self) -> Result<Client, StoreError> {
        timeout(TIMEOUT, self.pool.get()).await.map_err(|_| too_slow())?.map_err(|error| match error {
            PoolError::Backend(error) => error.into(),
            error => unavailable(&error),
        })
    }
}

/// Another machine is reached over TLS, with its certificate checked, unless the URL says `sslmode=disable`.
fn needs_tls(config: &tokio_postgres::Config) -> bool {
    let is_remote = |host: &Host| match host {
        Host::Tcp(name) => name != "localhost" && !name.parse().is_ok_and(|address: IpAddr| address.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => false,
    };
    // `hostaddr` is connected to in place of the host.
    let has_remote_address = config.get_hostaddrs().iter().any(|address| !address.is_loopback());
    match config.get_ssl_mode() {
        SslMode::Disable => false,
        SslMode::Prefer => has_remote_address || config.get_hosts().iter().any(is_remote),
        _ => true,
    }
}

fn manager(mut config: tokio_postgres::Config) -> Result<Manager, StoreError> {
    if !needs_tls(&config) {
        return Ok(Manager::new(config, NoTls));
    }
    config.ssl_mode(SslMode::Require);
    let tls = crate::tls::client_config().map_err(|error| unavailable(&error))?;
    Ok(Manager::new(config, MakeRustlsConnect::new(tls)))
}

async fn migrate(client: &mut Client) -> Result<(), StoreError> {
    let transaction = client.transaction().await?;
    transaction.batch_execute(BEGIN_MIGRATION).await?;
    let latest = transaction.query_one("SELECT coalesce(max(version), 0) FROM gatherflow_format", &[]).await?;
    let applied: i64 = latest.try_get(0)?;
    for (script, version) in migrations_after(applied, MIGRATIONS)?.iter().zip(applied + 1..) {
        transaction.batch_execute(script).await?;
        transaction.execute("INSERT INTO gatherflow_format VALUES ($1)", &[&version]).await?;
    }
    Ok(transaction.commit().await?)
}

/// One round trip: every message is queued, in order, on the first poll. So a caller that goes away leaves no
/// transaction open. After a statement has failed, `COMMIT` rolls back.
async fn transact(client: &Client, statements: &[Statement]) -> Result<Vec<Row>, tokio_postgres::Error> {
    let prepared = try_join_all(statements.iter().map(|statement| client.prepare_cached(statement.sql))).await?;
    let runs = prepared.iter().zip(statements).map(|(prepared, statement)| run(client, prepared, statement));
    let all = futures_util::future::join_all(runs);
    let (begun, outcomes, committed) = join3(client.batch_execute("BEGIN"), all, client.batch_execute("COMMIT")).await;
    begun?;
    let rows = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
    committed.map(|()| rows.into_iter().flatten().collect())
}

async fn run(
    client: &Client,
    prepared: &tokio_postgres::Statement,
    statement: &Statement,
) -> Result<Vec<Row>, tokio_postgres::Error> {
    let parameters: Vec<_> = statement.parameters.iter().map(parameter).collect();
    client.query(prepared, &parameters).await?.iter().map(read_row).collect()
}

fn parameter(cell: &Cell) -> &(dyn ToSql + Sync) {
    match cell {
        Cell::Integer(integer) => integer,
        Cell::Text(text) => text,
        Cell::Bytes(bytes) => bytes,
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

/// A connection that does not answer is closed, so that no later request waits on it.
fn give_up_on(client: Client) -> StoreError {
    drop(Client::take(client));
    too_slow()
}

fn too_slow() -> StoreError {
    StoreError::Unavailable(format!("PostgreSQL did not answer within {} s", TIMEOUT.as_secs()))
}

fn unavailable(error: &dyn Error) -> StoreError {
    StoreError::Unavailable(error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}")))
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        // The server's detail may quote a row, so only its message is kept.
        error.as_db_error().map_or_else(|| unavailable(&error), |error| Self::Unavailable(error.message().to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_machine_needs_tls_unless_the_url_turns_it_off() {
        for (rest, expected) in [
            ("localhost/ivr", false),
            ("localhost/ivr?sslmode=require", true),
            ("localhost/ivr?hostaddr=192.0.2.7", true),
            ("db.example/ivr", true),
            ("db.example/ivr?sslmode=disable", false),
        ] {
            assert_eq!(needs_tls(&format!("postgres://{rest}").parse().unwrap()), expected, "{rest}");
        }
    }
}
