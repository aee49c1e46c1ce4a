//! The files of a flow, on their way to the compiler.

use std::fmt;
use std::sync::Arc;

use crate::compile::{self, is_catalogue, is_library};
use crate::diagnostic::{Diagnostic, Severity};
use crate::program::Program;
use crate::source::Source;
use crate::syntax;

/// Compiles one document. For a folder, or a document that imports tools, use a [`Bundle`].
pub fn compile(text: &str) -> Result<Program, CompileError> {
    Bundle::document(Source::new("main.agent.abl", text)).compile()
}

/// One document, or a folder of them. The engine reads no files: the caller brings their texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    sources: Vec<Source>,
    is_folder: bool,
    first_agent: Option<String>,
}

impl Bundle {
    /// A larger file is refused, so a loader need read only one byte more.
    pub const MAX_FILE_BYTES: usize = syntax::MAX_FILE_BYTES;
    /// More documents are refused.
    pub const MAX_DOCUMENTS: usize = syntax::MAX_DOCUMENTS;

    /// A single document. An agent that it names and does not hold is taken to be somewhere else.
    pub fn document(source: Source) -> Self {
        Self { sources: vec![source], is_folder: false, first_agent: None }
    }

    /// The files of a folder, in any order. Those that are no document, tool library or catalogue are dropped.
    pub fn folder(mut sources: Vec<Source>) -> Self {
        sources.retain(|source| {
            let name = source.name();
            let is_plain_yaml = is_yaml(name) && !name.to_lowercase().contains(".agent.y");
            Self::may_belong(name) && (!is_plain_yaml || syntax::looks_like_document(source.text()))
        });
        sources.sort_by(|a, b| a.name().cmp(b.name()));
        Self { sources, is_folder: true, first_agent: None }
    }

    /// Whether a file with this name, relative to a folder, is worth reading.
    pub fn may_belong(name: &str) -> bool {
        let is_hidden = name.split('/').any(|part| part.starts_with('.'));
        let is_document = !name.starts_with("locales/") && (name.to_lowercase().ends_with(".abl") || is_yaml(name));
        !is_hidden && (is_document || is_catalogue(name))
    }

    /// Whether there is anything to run or check.
    pub fn has_document(&self) -> bool {
        self.sources.iter().any(|source| !is_catalogue(source.name()))
    }

    /// The tool libraries that are imported and not here yet, to read and add [`with`](Bundle::with).
    pub fn imports(&self) -> Vec<String> {
        let documents = self.sources.iter().filter(|source| !is_library(source.name()));
        let names: indexmap::IndexSet<_> = documents.flat_map(compile::imports).collect();
        names
            .into_iter()
            .filter(|name| is_library(name) && self.sources.iter().all(|source| source.name() != name))
            .collect()
    }

    /// Adds a tool library or a catalogue.
    #[must_use]
    pub fn with(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    /// Names the agent that conversations start in.
    #[must_use]
    pub fn starting_in(self, agent: &str) -> Self {
        Self { first_agent: Some(agent.to_owned()), ..self }
    }

    /// Its files. Diagnostics name them.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether it was made by [`Bundle::folder`].
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// Checks every file, and builds the step graph.
    pub fn compile(&self) -> Result<Program, CompileError> {
        let compiled = compile::compile(&self.sources, self.is_folder, self.first_agent.as_deref());
        compiled.map(|compiled| Program(Arc::new(compiled))).map_err(|diagnostics| CompileError { diagnostics })
    }
}

fn is_yaml(name: &str) -> bool {
    [".yaml", ".yml"].iter().any(|extension| name.to_lowercase().ends_with(extension))
}

/// A flow that has at least one error. It displays as its errors, one a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct CompileError {
    diagnostics: Vec<Diagnostic>,
}

impl CompileError {
    /// Every problem, warnings and notes included, in the order of the files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        f.write_str(&errors.map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}
