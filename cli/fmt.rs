//! `gatherflow fmt`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gatherflow_conformance::{load, printable, write_atomically};
use gatherflow_editor::{FormatError, format};
use gatherflow_engine::{Bundle, Source};

use crate::exit::{self, Exit, Stop};
use crate::{diagnostics, style};

const STANDARD_INPUT: &str = "-";

const EXAMPLES: &str = "\
Examples:
  gatherflow fmt booking.agent.abl desk/
  gatherflow fmt --check flows/
  gatherflow fmt - < booking.agent.abl

Exit status: 0 success; 1 a file cannot be formatted, or with --check is not; 2 a file cannot be read or written.";

/// Lay out flows in the standard way, keeping their comments and their meaning
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Fmt {
    /// Documents (.abl or .yaml) or folders, to rewrite in place. `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// Change nothing: list the files that are not formatted, and exit 1 if there is one
    #[arg(long)]
    check: bool,
}

impl Fmt {
    /// A path that fails does not keep the others from being formatted.
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let outcome = |path: &PathBuf| if path == Path::new(STANDARD_INPUT) { self.stream() } else { self.files(path) };
        Ok(self.paths.iter().map(|path| outcome(path).unwrap_or_else(Stop::report)).fold(Exit::Success, Exit::max))
    }

    fn stream(&self) -> Result<Exit, Stop> {
        let mut bytes = Vec::new();
        io::stdin().take(Bundle::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let unusable = |_| Stop::Usage("standard input is not UTF-8, or is larger than a document may be".to_owned());
        let source = Source::new(STANDARD_INPUT, String::from_utf8(bytes).map_err(unusable)?);
        // Not through `style`, which would drop a terminal's codes from the text.
        let write =
            |formatted: &str| Ok(io::stdout().write_all(formatted.as_bytes()).and_then(|()| io::stdout().flush())?);
        self.format(Path::new(STANDARD_INPUT), &source, write)
    }

    fn files(&self, path: &Path) -> Result<Exit, Stop> {
        let flow = load(path, None)?;
        // A document is loaded with the libraries that it imports, and a folder with its catalogues.
        let is_document = |source: &&Source| !path.is_dir() || !source.name().ends_with(".json");
        let count = if path.is_dir() { usize::MAX } else { 1 };
        let documents: Vec<_> = flow.sources().iter().take(count).filter(is_document).collect();
        if documents.len() > Bundle::MAX_DOCUMENTS {
            let cause = format!("holds more than {} documents; name its parts", Bundle::MAX_DOCUMENTS);
            return Err(Stop::Usage(format!("{} {cause}", path.display())));
        }
        let outcomes = documents.into_iter().map(|source| {
            let path = flow.path_of(source.name());
            let write = |formatted: &str| {
                if formatted != source.text() {
                    write_atomically(&path, formatted)?;
                    style::remark(&format!("formatted {}", path.display()));
                }
                Ok(())
            };
            self.format(&path, source, write).unwrap_or_else(Stop::report)
        });
        Ok(outcomes.fold(Exit::Success, Exit::max))
    }

    fn format(&self, path: &Path, source: &Source, write: impl Fn(&str) -> Result<(), Stop>) -> Result<Exit, Stop> {
        let shown = path.to_string_lossy();
        match format(source) {
            Ok(formatted) if !self.check => write(&formatted).map(|()| Exit::Success),
            Ok(formatted) if formatted == source.text() => Ok(Exit::Success),
            Ok(_) => exit::finish(&(printable(&shown) + "\n"), Exit::Fault),
            Err(FormatError::Syntax(error)) => {
                let text = source.text().trim_start_matches('\u{feff}');
                style::print_aside(&(diagnostics::render(&error, &shown, text) + "\n"));
                Ok(Exit::Fault)
            }
            Err(error) => {
                style::complain(&format!("{shown} is left as it is: {error}"));
                Ok(Exit::Fault)
            }
        }
    }
}
