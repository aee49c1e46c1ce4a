//! Taking a connection from the pool, and what its failures mean.

use std::error::Error;
use std::time::Duration;

use deadpool_postgres::{Client, Pool, PoolError};
use tokio::time::timeout;

use crate::store::sql::StoreError;

/// For getting a connection, and again for its answer.
pub(super) const TIMEOUT: Duration = Duration::from_secs(4);

pub(super) async fn connect(pool: &Pool) -> Result<Client, StoreError> {
    timeout(TIMEOUT, pool.get()).await.map_err(|_| too_slow())?.map_err(|error| match error {
        PoolError::Backend(error) => error.into(),
        error => unavailable(&error),
    })
}

/// A connection that does not answer is closed, so that no later request waits on it.
pub(super) fn give_up_on(client: Client) -> StoreError {
    drop(Client::take(client));
    too_slow()
}

fn too_slow() -> StoreError {
    StoreError::Unavailable(format!("PostgreSQL did not answer within {} s", TIMEOUT.as_secs()))
}

pub(super) fn unavailable(error: &dyn Error) -> StoreError {
    let message = error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
    let advice = if message.contains("UnknownIssuer") { "; name its CA in the URL, with sslrootcert=FILE" } else { "" };
    StoreError::Unavailable(message + advice)
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        // The server's detail may quote a row, so only its message is kept.
        error.as_db_error().map_or_else(|| unavailable(&error), |error| Self::Unavailable(error.message().to_owned()))
    }
}
