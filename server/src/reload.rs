//! Reads the flows from disk: when a server starts, and again whenever it is told to.

use std::sync::Arc;

use gatherflow_engine::{Diagnostic, Location, Severity};

use crate::config::Config;
use crate::error::Error;
use crate::flows::{Catalog, Version};
use crate::mocks::MockFiles;
use crate::service::{Service, off_thread};
use crate::web;

/// The flows of `config`, if they compile and suit its other settings. A check made here also guards a reload.
pub(crate) fn load_flows(config: &Config) -> Result<Catalog, Error> {
    let catalog = Catalog::load(&config.path, config.agent.as_deref())?;
    web::check(config, &catalog)?;
    MockFiles::check(config, &catalog)?;
    config.phone.check_flows(&catalog)?;
    Ok(catalog)
}

/// Gives new sessions the flows that are now on disk: all of them, or none if a server could not start with them.
pub(crate) async fn reload(service: &Service, config: &Config) {
    let before = service.catalog();
    let outcome = publish(service, config.clone()).await;
    service.metrics.count_reload(outcome.is_ok());
    match outcome {
        Ok(()) => log_changes(&before, &service.catalog()),
        Err(error) => {
            if let Error::Flow { flow, error, .. } = &error {
                for problem in error.diagnostics().iter().filter(|it| it.severity == Severity::Error) {
                    let at = place(&flow.path_of(&problem.location.file).to_string_lossy(), problem);
                    tracing::error!(code = problem.code, at, help = problem.help.as_deref(), "{}", problem.message);
                }
            }
            tracing::error!(%error, "not reloaded: new sessions still get the flows as they were");
        }
    }
}

async fn publish(service: &Service, config: Config) -> Result<(), Error> {
    let catalog = off_thread(move || load_flows(&config)).await.map_err(|error| Error::Setup(error.to_string()))??;
    check_names(&service.catalog(), &catalog)?;
    service.publish(catalog).await.map_err(|error| Error::Setup(error.to_string()))
}

/// An edit, or a deploy that is still copying, can make a folder of flows read as one flow with the folder's name.
/// Every start that names its flow would then fail.
fn check_names(before: &Catalog, after: &Catalog) -> Result<(), Error> {
    match (before.names().as_slice(), after.names().as_slice()) {
        (served @ [_, _, ..], [only]) if !served.contains(only) => Err(Error::Setup(format!(
            "the folder now reads as one flow, `{only}`, in place of {}: restart the server if that is meant",
            served.join(", ")
        ))),
        _ => Ok(()),
    }
}

fn log_changes(before: &Catalog, after: &Catalog) {
    let listed = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", "));
    let is_in = |catalog: &Catalog, flow: &Version| catalog.choose(Some(&flow.name)).is_some();
    let new: Vec<&Arc<Version>> = after.versions().filter(|flow| before.version(&flow.id).is_none()).collect();
    let changed = listed(new.iter().filter(|flow| is_in(before, flow)).map(|flow| &*flow.name).collect());
    let added = listed(new.iter().filter(|flow| !is_in(before, flow)).map(|flow| &*flow.name).collect());
    let removed = listed(before.versions().filter(|flow| !is_in(after, flow)).map(|flow| &*flow.name).collect());
    if new.is_empty() && removed.is_none() {
        return tracing::info!("reloaded: no flow has changed");
    }
    tracing::info!(changed, added, removed, "reloaded: sessions that have begun keep their version");
    if before.choose(None).is_some() && after.choose(None).is_none() {
        tracing::warn!("there is no default flow any more, so every start and every phone number must name its flow");
    }
    new.into_iter().for_each(|flow| log_warnings(flow));
}

pub(crate) fn log_warnings(flow: &Version) {
    for warning in flow.program.diagnostics().iter().filter(|it| it.severity == Severity::Warning) {
        let (at, help) = (place(&warning.location.file, warning), warning.help.as_deref());
        tracing::warn!(flow = flow.name, code = warning.code, at, help, "{}", warning.message);
    }
}

fn place(file: &str, diagnostic: &Diagnostic) -> String {
    let Location { line, column, .. } = diagnostic.location;
    format!("{file}:{line}:{column}")
}
