//! The files that an editor works on, and which of them make one flow.

mod files;
mod links;
mod project;

pub(crate) use files::Files;
pub(crate) use project::Project;
