//! One conversation, and its clock.

use std::sync::{Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Local, Utc};
use gatherflow_engine::inspect::Locale;
use gatherflow_engine::{self as engine, Input, Refusal, Request, Timestamp};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::convert::{RestoreError, refused};
use crate::program::Program;
use crate::turn::Turn;

#[derive(Clone, Copy)]
enum SessionClock {
    /// The system's time, this many seconds east of UTC.
    System(i32),
    /// The last time that the caller gave.
    Given(Timestamp),
}

impl SessionClock {
    /// The system's time where the session is, which need not be where this machine is.
    fn system_for(session: &engine::Session) -> Self {
        let now = Locale::of(session).now.to_string();
        let parsed = DateTime::parse_and_remainder(&now, "%+");
        Self::System(parsed.map_or(0, |(now, _zone_name)| now.offset().local_minus_utc()))
    }

    fn read(self) -> Option<Timestamp> {
        match self {
            Self::System(offset) => Timestamp::from_unix(Utc::now().timestamp(), offset).ok(),
            Self::Given(now) => Some(now),
        }
    }
}

#[pyclass(frozen, module = "gatherflow._native")]
pub(crate) struct Session(Mutex<(engine::Session, SessionClock)>);

#[pymethods]
impl Session {
    #[staticmethod]
    fn start(py: Python<'_>, program: &Program, line: &str) -> PyResult<(Self, Turn)> {
        let started = py.detach(|| {
            let mut start = read_start(line)?;
            let clock = start
                .now
                .map_or_else(|| SessionClock::System(Local::now().offset().local_minus_utc()), SessionClock::Given);
            start.now = clock.read();
            program.program.start(start).map(|(session, turn)| (Self::new(session, clock), turn.into()))
        });
        started.map_err(refused)
    }

    /// `line` is a start, of which only `now` is read.
    #[staticmethod]
    fn restore(py: Python<'_>, program: &Program, saved: &[u8], line: &str) -> PyResult<Self> {
        let now = read_start(line).map_err(refused)?.now;
        let saved = str::from_utf8(saved).map_err(|_| RestoreError::new_err("not a saved session: it is not UTF-8"))?;
        let session = py.detach(|| program.program.restore(saved));
        let session = session.map_err(|error| RestoreError::new_err(error.to_string()))?;
        let clock = now.map_or_else(|| SessionClock::system_for(&session), SessionClock::Given);
        Ok(Self::new(session, clock))
    }

    fn send(&self, py: Python<'_>, line: &str) -> PyResult<Turn> {
        let sent = py.detach(|| match Request::parse(line.as_bytes())? {
            Request::Input(input, now) => self.take(input, now),
            _ => Err(Refusal::new("invalid_input", "a conversation begins with `Program.start`")),
        });
        sent.map_err(refused)
    }

    /// The commonest input, without the cost of JSON.
    fn send_text(&self, py: Python<'_>, text: &Bound<'_, PyString>) -> PyResult<Turn> {
        // Python's own error would hold the text.
        let text = text.to_str().map_err(|_| Refusal::new("invalid_input", "`text` has a lone surrogate"));
        py.detach(|| self.take(Input::text(text?), None)).map_err(refused)
    }

    fn save(&self, py: Python<'_>) -> String {
        py.detach(|| self.lock().0.save())
    }

    fn status(&self, py: Python<'_>) -> &'static str {
        py.detach(|| self.lock().0.status().name())
    }

    fn copy(&self, py: Python<'_>) -> Self {
        py.detach(|| Self(Mutex::new(self.lock().clone())))
    }
}

impl Session {
    fn new(session: engine::Session, clock: SessionClock) -> Self {
        Self(Mutex::new((session, clock)))
    }

    fn take(&self, input: Input, now: Option<Timestamp>) -> Result<Turn, Refusal> {
        let (session, clock) = &mut *self.lock();
        let moved = now.map_or(*clock, SessionClock::Given);
        session.send_at(input, moved.read()).inspect(|_| *clock = moved).map(Turn::from)
    }

    fn lock(&self) -> MutexGuard<'_, (engine::Session, SessionClock)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn read_start(line: &str) -> Result<engine::Start, Refusal> {
    match Request::parse(line.as_bytes())? {
        Request::Start(start) => Ok(start),
        _ => Err(Refusal::new("invalid_input", "expected a `start`")),
    }
}
