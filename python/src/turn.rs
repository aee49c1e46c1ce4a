//! A turn. Each part becomes a Python value only when it is read, since most callers read two or three.

use gatherflow_engine::{self as engine, ToolRequest};
use pyo3::prelude::*;

use crate::convert::{Object, to_python};

/// The answer to one input. Sensitive values are masked everywhere but in `tool.args`.
#[pyclass(frozen, eq, module = "gatherflow")]
#[derive(PartialEq)]
pub(crate) struct Turn {
    turn: engine::Turn,
    called: Vec<String>,
}

impl From<engine::Turn> for Turn {
    fn from(turn: engine::Turn) -> Self {
        Self { turn, called: Vec::new() }
    }
}

/// The parts that are plain data need only be named.
macro_rules! methods {
    (data: $($part:ident),*; $($method:tt)*) => {
        #[pymethods]
        impl Turn {
            $(#[getter]
            fn $part<'py>(&self, py: Python<'py>) -> Object<'py> {
                to_python(py, &self.turn.$part)
            })*

            $($method)*
        }
    };
}

methods! {
    data: agent, step, asking, confirming, vars, escalation, failure, handoff, remember, rich, speak, listen, form, trace,
        awaits_transfer, asks_sensitive, took_sensitive, shown_input;

    #[getter]
    fn say(&self) -> &[String] {
        &self.turn.say
    }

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
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_python(py, &self.turn)
    }

    /// This turn, after those whose calls led to it.
    fn _after(&self, earlier: Vec<Bound<'_, Self>>, called: Vec<String>) -> Self {
        Self { turn: joined(&earlier.iter().map(|it| &it.get().turn).collect::<Vec<_>>(), &self.turn), called }
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut parts = format!("say={}, status='{}'", self.say().into_pyobject(py)?.repr()?, self.status());
        if self.turn.asking.is_some() {
            parts += &format!(", asking={}", self.asking(py)?.repr()?);
        }
        if let Some(call) = self.tool() {
            parts += &format!(", tool={}", call.__repr__(py)?);
        }
        Ok(format!("Turn({parts})"))
    }
}

fn joined(earlier: &[&engine::Turn], last: &engine::Turn) -> engine::Turn {
    let mut whole = last.clone();
    (whole.say, whole.rich, whole.speak, whole.remember, whole.trace) = Default::default();
    for turn in earlier.iter().copied().chain([last]) {
        let (mut rich, mut speak) = (turn.rich.clone(), turn.speak.clone());
        let indices = rich.iter_mut().map(|it| &mut it.say).chain(speak.iter_mut().map(|it| &mut it.say));
        indices.for_each(|index| *index += whole.say.len());
        whole.rich.extend(rich);
        whole.speak.extend(speak);
        whole.say.extend_from_slice(&turn.say);
        whole.remember.extend_from_slice(&turn.remember);
        whole.trace.extend_from_slice(&turn.trace);
        whole.took_sensitive |= turn.took_sensitive;
    }
    whole.shown_input = earlier.first().unwrap_or(&last).shown_input.clone();
    whole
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
    fn args<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_python(py, &self.0.args)
    }

    #[getter]
    fn masked_args<'py>(&self, py: Python<'py>) -> Object<'py> {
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
