//! Serves the flow's files anew when they change.

use std::path::Path;
use std::sync::{Arc, PoisonError, Weak};
use std::time::Duration;

use gatherflow_conformance::{Flow, load};
use gatherflow_engine::Diagnostic;
use serde_json::{Value as Json, json};

use super::Workbench;
use crate::error::Error;
use crate::service::{ServiceError, off_thread};

/// The texts are compared, so it does not matter how an editor saves or how coarse a file system's clock is.
const PERIOD: Duration = Duration::from_millis(300);

/// Each file's name and text, or why they cannot be read.
type Texts = Result<Vec<(String, String)>, String>;

/// Ends with the server.
pub(super) async fn watch(dev: Weak<Workbench>) {
    let mut seen = Vec::new();
    while let Some(dev) = dev.upgrade() {
        if let Err(error) = reload_if_changed(dev, &mut seen).await {
            tracing::warn!(%error, "cannot reload the flow");
        }
        tokio::time::sleep(PERIOD).await;
    }
}

async fn reload_if_changed(dev: Arc<Workbench>, seen: &mut Vec<Texts>) -> Result<(), ServiceError> {
    let (path, served) = (dev.path.clone(), dev.service.catalog());
    let texts = off_thread(move || match texts_of(&path) {
        // A file that cannot be read must not hide a change to another flow.
        Err(error) => served.versions().map(|version| texts_of(&version.path)).chain([Err(error)]).collect(),
        whole => vec![whole],
    });
    let texts = texts.await?;
    if *seen == texts {
        return Ok(());
    }
    let (path, agent, served) = (dev.path.clone(), dev.agent.clone(), dev.service.catalog());
    let (catalog, faults) = off_thread(move || served.reload(&path, agent.as_deref())).await?;
    let published = dev.service.publish(catalog).await;
    let unpublished = published.as_ref().err().map(|error| broken(None, &Error::Setup(error.to_string())));
    let errors = faults.iter().map(|(flow, error)| broken(flow.as_deref(), error)).chain(unpublished);
    *dev.errors.lock().unwrap_or_else(PoisonError::into_inner) = errors.collect();
    *seen = texts;
    Ok(published?)
}

fn texts_of(path: &Path) -> Texts {
    let flow = load(path, None).map_err(|error| error.to_string())?;
    Ok(flow.sources().iter().map(|source| (source.name().to_owned(), source.text().to_owned())).collect())
}

/// Why the flow called `name` does not load. With no name, none of them does.
fn broken(name: Option<&str>, error: &Error) -> Json {
    let diagnostics = match error {
        Error::Flow { flow, error, .. } => error.diagnostics().iter().map(|it| with_full_path(flow, it)).collect(),
        _ => vec![json!({"severity": "error", "message": error.to_string()})],
    };
    json!({"flow": name, "diagnostics": diagnostics})
}

/// The diagnostic, with its file's whole path.
fn with_full_path(flow: &Flow, diagnostic: &Diagnostic) -> Json {
    let mut diagnostic = diagnostic.clone();
    diagnostic.location.file = flow.path_of(&diagnostic.location.file).display().to_string();
    json!(diagnostic)
}
