//! A turn. Each part becomes a Python value only when it is read, since most callers read two or three.

use gatherflow_conformance::join_turns;
use gatherflow_engine::{self as engine, ToolRequest};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::{Map, Value as Json};

use crate::convert::{PyObjectResult, to_python};

/// The answer to one input. Sensitive values are masked everywhere but in `tool.args`.
#[pyclass(frozen, eq, module = "gatherflow")]
#[derive(PartialEq)]
pub(crate) struct Turn {
    turn: engine::Turn,
    /// If tool calls led to `turn`: its JSON, with the lists of the turns before it.
    joined: Option<Map<String, Json>>,
    called: Vec<String>,
}

impl From<engine::Turn> for Turn {
    fn from(turn: engine::Turn) -> Self {
        Self { turn, joined: None, called: Vec::new() }
    }
}

/// The parts that are plain data need only be named.
macro_rules! methods {
    (data: $($part:ident),*; lists: $($list:ident),*; $($method:tt)*) => {
        #[pymethods]
        impl Turn {
            $(#[getter]
            fn $part<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
                to_python(py, &self.turn.$part)
            })*

            $(#[getter]
            fn $list<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
                match self.joined.as_ref().and_then(|joined| joined.get(stringify!($list))) {
                    Some(joined) => to_python(py, joined),
                    None => to_python(py, &self.turn.$list),
                }
            })*

            $($method)*
        }
    };
}

methods! {
    data: agent, step, asking, confirming, vars, escalation, failure, handoff, listen, form, awaits_transfer,
        asks_sensitive, took_sensitive, shown_input;
    lists: say, remember, rich, speak, trace;

    #[getter]
    fn status(&self) -> &'static str {
        self.turn.status.name()
    }

    #[getter]
    fn ended(&self) -> bool {
        self.turn.status.is_final()
    }

    #[getter]
    fn tool(&self) -> Option<ToolCall> {
        self.turn.tool.clone().map(ToolCall)
    }

    #[getter]
    fn called(&self) -> &[String] {
        &self.called
    }

    /// The turn as `gatherflow run --json` prints it, with a tool's arguments not masked.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
        self.joined.as_ref().map_or_else(|| to_python(py, &self.turn), |joined| to_python(py, joined))
    }

    /// This turn, after those whose calls led to it.
    fn _after(&self, earlier: Vec<Bound<'_, Self>>, called: Vec<String>) -> PyResult<Self> {
        let (mut turn, mut joined) = (self.turn.clone(), json_of(&self.turn)?);
        for before in earlier.iter().rev().map(|it| &it.get().turn) {
            joined = join_turns(json_of(before)?, joined);
            turn.took_sensitive |= before.took_sensitive;
            turn.shown_input.clone_from(&before.shown_input);
        }
        Ok(Self { turn, joined: Some(joined), called })
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut parts = format!("say={}, status='{}'", self.say(py)?.repr()?, self.status());
        if self.turn.asking.is_some() {
            parts += &format!(", asking={}", self.asking(py)?.repr()?);
        }
        if let Some(call) = self.tool() {
            parts += &format!(", tool={}", call.__repr__(py)?);
        }
        Ok(format!("Turn({parts})"))
    }
}

fn json_of(turn: &engine::Turn) -> PyResult<Map<String, Json>> {
    serde_json::to_value(turn)
        .and_then(serde_json::from_value)
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

/// A call that the flow waits for.
#[pyclass(frozen, module = "gatherflow")]
pub(crate) struct ToolCall(ToolRequest);

#[pymethods]
impl ToolCall {
    #[getter]
    fn id(&self) -> u32 {
        self.0.id
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    #[getter]
    fn args<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
        to_python(py, &self.0.args)
    }

    #[getter]
    fn masked_args<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
        to_python(py, &self.0.masked_args)
    }

    #[getter]
    fn delay_ms(&self) -> u32 {
        self.0.delay_ms.unwrap_or_default()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (name, args) = (self.name().into_pyobject(py)?.repr()?, self.masked_args(py)?.repr()?);
        Ok(format!("ToolCall(id={}, name={name}, args={args})", self.0.id))
    }
}
