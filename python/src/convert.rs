//! Values and errors, as Python sees them.

use gatherflow_engine::Refusal;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::Serialize;

pyo3::import_exception!(gatherflow._errors, CompileError);
pyo3::import_exception!(gatherflow._errors, FileError);
pyo3::import_exception!(gatherflow._errors, InputError);
pyo3::import_exception!(gatherflow._errors, RestoreError);
pyo3::import_exception!(gatherflow._errors, SearchError);

pub(crate) type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// By way of its JSON, so that it is just what the command would print.
pub(crate) fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Object<'py> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let json = serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))?;
    LOADS.import(py, "json", "loads")?.call1((json,))
}

pub(crate) fn refused(refusal: Refusal) -> PyErr {
    InputError::new_err((refusal.to_string(), refusal.code()))
}

pub(crate) fn unusable(error: gatherflow_conformance::FileError) -> PyErr {
    FileError::new_err(error.to_string())
}
