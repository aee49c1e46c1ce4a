//! A compiled flow.

use std::path::{self, PathBuf};

use gatherflow_conformance::load;
use gatherflow_engine::{self as engine, Diagnostic};
use pyo3::prelude::*;

use crate::convert::{CompileError, PyObjectResult, to_python, unusable};

#[pyclass(frozen, module = "gatherflow._native")]
pub(crate) struct Program {
    pub(crate) program: engine::Program,
    /// Where its rules are, if it came from disk.
    pub(crate) path: Option<PathBuf>,
}

#[pymethods]
impl Program {
    #[staticmethod]
    fn compile(py: Python<'_>, text: &str) -> PyResult<Self> {
        let program = py.detach(|| engine::compile(text)).map_err(|error| faulty(py, error.diagnostics()))?;
        Ok(Self { program, path: None })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, agent: Option<&str>) -> PyResult<Self> {
        let compiled = py.detach(|| load(&path, agent).map(|flow| flow.compile())).map_err(unusable)?;
        let program = compiled.map_err(|error| faulty(py, error.diagnostics()))?;
        Ok(Self { program, path: Some(path::absolute(path)?) })
    }

    fn diagnostics<'py>(&self, py: Python<'py>) -> PyObjectResult<'py> {
        to_python(py, &self.program.diagnostics())
    }

    fn fingerprint(&self) -> &str {
        self.program.fingerprint()
    }
}

fn faulty(py: Python<'_>, diagnostics: &[Diagnostic]) -> PyErr {
    let error = to_python(py, &diagnostics).and_then(|all| py.get_type::<CompileError>().call_method1("_of", (all,)));
    error.map_or_else(|failure| failure, PyErr::from_value)
}
