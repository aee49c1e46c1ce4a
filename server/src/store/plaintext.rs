//! For tests of what is stored, which encryption would otherwise pass for nothing.

use super::Store;
use super::seal::Salt;
use super::sql::Statement;

impl Store {
    /// Every stored value, decrypted.
    pub(crate) async fn plaintext(&self) -> String {
        let sql = "
            SELECT session, salt, kind, value FROM gatherflow_salts JOIN (
                SELECT id AS session, 'record' AS kind, record AS value FROM gatherflow_sessions
                UNION ALL SELECT session, 'entry', entry FROM gatherflow_inputs
                UNION ALL SELECT session, 'answer', answer FROM gatherflow_answers
                UNION ALL SELECT session, 'piece', piece FROM gatherflow_pieces
            ) AS stored USING (session)
            UNION ALL SELECT id, s.salt, 'body', body
            FROM gatherflow_outbox JOIN gatherflow_notice_salts s ON s.session = id";
        let mut all = Vec::new();
        for mut row in self.database.read(Statement::new(sql, [])).await.unwrap() {
            let (id, salt, column) = (row.text().unwrap(), Salt(row.bytes().unwrap()), row.text().unwrap());
            all.extend(self.keys.for_session(&id, &salt).open(&column, &row.bytes().unwrap()).unwrap());
        }
        String::from_utf8_lossy(&all).into_owned()
    }
}
