//! Values and errors, as Python sees them.

use gatherflow_engine::Refusal;
use pyo3::prelude::*;
use serde::Serialize;

pyo3::import_exception!(gatherflow._errors, CompileError);
pyo3::import_exception!(gatherflow._errors, FileError);
pyo3::import_exception!(gatherflow._errors, InputError);
pyo3::import_exception!(gatherflow._errors, RestoreError);
pyo3::import_exception!(gatherflow._errors, SearchError);

pub(crate) type PyObjectResult<'py> = PyResult<Bound<'py, PyAny>>;

/// As `json.loads` would make of its JSON.
pub(crate) fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyObjectResult<'py> {
    Ok(pythonize::pythonize(py, value)?)
}

pub(crate) fn refused(refusal: Refusal) -> PyErr {
    InputError::new_err((refusal.to_string(), refusal.code()))
}

pub(crate) fn unusable(error: gatherflow_conformance::FileError) -> PyErr {
    FileError::new_err(error.to_string())
}
