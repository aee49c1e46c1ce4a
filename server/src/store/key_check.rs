//! What a server does about keys before it serves: it refuses sessions that it cannot open, and encrypts those that
//! are in the clear.
//!
//! `gatherflow_seals` lists the prefix of every kind of value that may be stored. So the values themselves are read only
//! when that list and the server's keys disagree.

use super::database::Database;
use super::seal::{Keys, SALTED, Salt};
use super::sql::{Opening, Row, Statement, StoreError};

/// How many values one transaction encrypts.
const BATCH: i64 = 200;

/// The statements for one column of sealed values.
struct SealedColumn {
    name: &'static str,
    /// One value with the prefix `$1`, in a session that lasts beyond `$2`.
    find: &'static str,
    /// Up to `$3` values of a format below `$2`, from the session `$1` on.
    list_outdated: &'static str,
    /// Replaces the value `$3` with `$4`, and a caller's hash with `$5`, unless another server has changed it.
    replace: &'static str,
}

/// `$owner` and `$row` are the columns that identify a row of `$table`. The first is the id of a row of `$owners`, whose
/// salt is in `$salts`.
#[rustfmt::skip]
macro_rules! sealed_column {
    ($table:literal, $owner:literal, $row:literal, $value:literal) => {
        sealed_column!("gatherflow_sessions", "gatherflow_salts", $table, $owner, $row, $value, "")
    };
    ($owners:literal, $salts:literal, $table:literal, $owner:literal, $row:literal, $value:literal, $also:literal) => {
        SealedColumn {
            name: $value,
            find: concat!(
                "SELECT s.id FROM ", $table, " t JOIN ", $owners, " s ON s.id = t.", $owner,
                " WHERE substr(t.", $value, ", 1, length($1)) = $1 AND s.kept_until > $2 LIMIT 1"),
            list_outdated: concat!(
                "SELECT t.", $owner, ", s.salt, t.", $row, ", t.", $value,
                " FROM ", $table, " t JOIN ", $salts, " s ON s.session = t.", $owner,
                " WHERE t.", $owner, " >= $1 AND substr(t.", $value, ", 1, 1) < $2 ORDER BY t.", $owner, " LIMIT $3"),
            replace: concat!(
                "UPDATE ", $table, " SET ", $value, " = $4", $also,
                " WHERE ", $owner, " = $1 AND ", $row, " = $2 AND ", $value, " = $3"),
        }
    };
}

#[rustfmt::skip]
const COLUMNS: [SealedColumn; 7] = [
    sealed_column!("gatherflow_sessions", "id", "revision", "record"),
    sealed_column!("gatherflow_inputs", "session", "position", "entry"),
    sealed_column!("gatherflow_answers", "session", "key", "answer"),
    sealed_column!("gatherflow_pieces", "session", "name", "piece"),
    sealed_column!("gatherflow_sessions", "gatherflow_salts", "gatherflow_sessions", "id", "id", "caller", ", caller_hash = $5"),
    sealed_column!("gatherflow_outbox", "gatherflow_notice_salts", "gatherflow_outbox", "id", "id", "caller", ", caller_hash = $5"),
    sealed_column!("gatherflow_outbox", "gatherflow_notice_salts", "gatherflow_outbox", "id", "id", "body", ""),
];

/// The id of a key that a session needs and `keys` lack. A server takes a key that none needs any more off the list.
pub(super) async fn missing_key(
    database: &Database,
    keys: &Keys,
    now: i64,
    opening: Opening,
) -> Result<Option<String>, StoreError> {
    for prefix in prefixes(database).await? {
        let Some(id) = keys.missing(&prefix) else { continue };
        for column in &COLUMNS {
            let find = Statement::new(column.find, [prefix.clone().into(), now.into()]).without_deadline();
            if !database.read(find).await?.is_empty() {
                return Ok(Some(id));
            }
        }
        if opening == Opening::ToServe {
            unlist(database, prefix).await?;
        }
    }
    Ok(None)
}

/// Records that values are being sealed with the first of `keys`.
pub(super) async fn list_key(database: &Database, keys: &Keys) -> Result<(), StoreError> {
    let sql = "INSERT INTO gatherflow_seals (prefix) VALUES ($1) ON CONFLICT DO NOTHING";
    database.change(Statement::new(sql, [keys.prefix().into()])).await.map(drop)
}

/// Seals what is in the clear or in an older format, and leaves no copy of it in the database's files.
///
/// The list changes last, so a server that is killed part-way does the rest when it next starts.
pub(super) async fn seal_outdated(database: &Database, keys: &Keys) -> Result<(), StoreError> {
    let mut outdated = prefixes(database).await?;
    outdated.retain(|prefix| prefix.first() < Some(&SALTED));
    if outdated.is_empty() || keys.is_empty() {
        return Ok(());
    }
    for column in &COLUMNS {
        seal_column(database, keys, column).await?;
    }
    database.compact().await?;
    for prefix in outdated {
        unlist(database, prefix).await?;
    }
    Ok(())
}

async fn seal_column(database: &Database, keys: &Keys, column: &SealedColumn) -> Result<(), StoreError> {
    let mut session = String::new();
    loop {
        let list = Statement::new(column.list_outdated, [session.as_str().into(), vec![SALTED].into(), BATCH.into()]);
        let mut replacements = Vec::new();
        for mut row in database.read(list.without_deadline()).await? {
            session = row.text()?;
            let (salt, place, old) = (Salt(row.bytes()?), row.cell()?, row.bytes()?);
            let sealer = keys.for_session(&session, &salt);
            let mut parameters = vec![session.as_str().into(), place, old.clone().into()];
            if column.name == "caller" {
                parameters.extend(sealer.caller_cells(sealer.open_caller(Some(old)).as_ref())?);
            } else {
                // A value that cannot be opened is no use to anyone. Emptied, it fails only its own session.
                parameters.push(sealer.seal(column.name, &sealer.open(column.name, &old).unwrap_or_default())?.into());
            }
            replacements.push(Statement::new(column.replace, parameters).without_deadline());
        }
        if replacements.is_empty() {
            return Ok(());
        }
        database.write(replacements).await?;
    }
}

async fn prefixes(database: &Database) -> Result<Vec<Vec<u8>>, StoreError> {
    database.read(Statement::new("SELECT prefix FROM gatherflow_seals", [])).await?.iter_mut().map(Row::bytes).collect()
}

async fn unlist(database: &Database, prefix: Vec<u8>) -> Result<(), StoreError> {
    database.change(Statement::new("DELETE FROM gatherflow_seals WHERE prefix = $1", [prefix.into()])).await.map(drop)
}
