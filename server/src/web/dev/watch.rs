//! Serves the flow's files anew when they change.

use std::sync::{Arc, PoisonError, Weak};
use std::time::Duration;

use gatherflow_conformance::{Flow, load};
use gatherflow_engine::Diagnostic;
use serde_json::{Value as Json, json};

use super::Workbench;
use crate::error::Error;
use crate::flows::Catalog;
use crate::service::{ServiceError, off_thread};

/// The texts are compared, so it does not matter how an editor saves or how coarse a file system's clock is.
const PERIOD: Duration = Duration::from_millis(300);

/// Each file's name and text, or why they cannot be read.
type Texts = Result<Vec<(String, String)>, String>;

/// Ends with the server.
pub(super) async fn watch(dev: Weak<Workbench>) {
    let mut seen = None;
    while let Some(dev) = dev.upgrade() {
        if let Err(error) = reload_if_changed(dev, &mut seen).await {
            tracing::warn!(%error, "cannot reload the flow");
        }
        tokio::time::sleep(PERIOD).await;
    }
}

async fn reload_if_changed(dev: Arc<Workbench>, seen: &mut Option<Texts>) -> Result<(), ServiceError> {
    let (path, agent) = (dev.path.clone(), dev.agent.clone());
    let texts = off_thread(move || load(&path, None).map(|flow| texts_of(&flow)).map_err(|it| it.to_string())).await?;
    if seen.as_ref() == Some(&texts) {
        return Ok(());
    }
    let path = dev.path.clone();
    let errors = match off_thread(move || Catalog::load(&path, agent.as_deref())).await? {
        Ok(catalog) => dev.service.publish(catalog).await.map(|()| Vec::new())?,
        Err(Error::Flow { flow, error, .. }) => {
            error.diagnostics().iter().map(|it| with_full_path(&flow, it)).collect()
        }
        Err(error) => vec![json!({"severity": "error", "message": error.to_string()})],
    };
    *dev.errors.lock().unwrap_or_else(PoisonError::into_inner) = errors;
    *seen = Some(texts);
    Ok(())
}

fn texts_of(flow: &Flow) -> Vec<(String, String)> {
    flow.sources().iter().map(|source| (source.name().to_owned(), source.text().to_owned())).collect()
}

/// The diagnostic, with its file's whole path.
fn with_full_path(flow: &Flow, diagnostic: &Diagnostic) -> Json {
    let mut diagnostic = diagnostic.clone();
    diagnostic.location.file = flow.path_of(&diagnostic.location.file).display().to_string();
    json!(diagnostic)
}
