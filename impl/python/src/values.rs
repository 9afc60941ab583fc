//! Python's values as Rust's, and back.

use anyhow::{Context, anyhow};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;
use serde::de::{DeserializeOwned, value};

use crate::errors::{Error, Result};

/// What `__getnewargs_ex__` gives for a class that takes only keywords.
pub type NewArguments<'py> = ((), Bound<'py, PyAny>);

/// An array with a row for each of some things.
pub type Table<'py> = Bound<'py, PyArray2<f64>>;

pub fn table<const N: usize>(py: Python, rows: impl IntoIterator<Item = [f64; N]>) -> Table {
    Array2::from(rows.into_iter().collect::<Vec<_>>()).into_pyarray(py)
}

/// Reads an argument with integers. One that is out of range raises our `Error`, since Python's own
/// is no `ValueError`. PyO3 names the argument in a note.
pub fn integer<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(|cause| match cause.into() {
        cause if PyErr::is_instance_of::<PyTypeError>(&cause, value.py()) => cause,
        _ => Error::new_err(format!("{:.80} is out of range", value.to_string())),
    })
}

/// The shape and the doubles of an array of real numbers.
pub fn doubles(argument: &str, value: &Bound<PyAny>) -> Result<(Vec<usize>, Vec<f64>)> {
    let array =
        value.py().import("fieldproof._arrays")?.call_method1("doubles", (argument, value))?;
    let array: PyReadonlyArrayDyn<f64> = array.extract()?;
    Ok((array.shape().to_vec(), array.as_slice()?.to_vec()))
}

/// The rows of an array with so many columns.
pub fn rows<const N: usize>(argument: &str, value: &Bound<PyAny>) -> Result<Vec<[f64; N]>> {
    match doubles(argument, value)? {
        (shape, values) if shape == [0] || shape.len() == 2 && shape[1] == N => {
            Ok(values.as_chunks().0.to_vec())
        }
        (shape, _) => Err(anyhow!("{argument} must have the shape [n, {N}], not {shape:?}"))?,
    }
}

/// The JSON of dicts, lists, words and numbers, numpy's included.
pub fn json(argument: &str, value: &Bound<PyAny>) -> Result<String> {
    let (py, options) = (value.py(), PyDict::new(value.py()));
    let to_list = py.import("operator")?.call_method1("methodcaller", ("tolist",))?;
    options.set_item("default", to_list)?;
    options.set_item("allow_nan", false)?;
    let text = py.import("json")?.call_method("dumps", (value,), Some(&options));
    let refuse =
        |cause| anyhow!("{argument} must be dicts, lists, words and finite numbers: {cause}");
    Ok(text.map_err(refuse)?.extract()?)
}

/// Deserialises an argument of dicts, lists, words and numbers.
pub fn from_python<T: DeserializeOwned>(argument: &'static str, value: &Bound<PyAny>) -> Result<T> {
    let tree: serde_json::Value = serde_json::from_str(&json(argument, value)?)?;
    Ok(serde_path_to_error::deserialize(tree).context(argument)?)
}

/// A variant by its name in JSON. An error names the argument, and the words that it takes.
pub fn word<T: DeserializeOwned>(argument: &'static str, text: &str) -> anyhow::Result<T> {
    T::deserialize(value::StrDeserializer::<value::Error>::new(text)).context(argument)
}

/// The variants of a list of names in JSON.
pub fn words<T: DeserializeOwned>(
    argument: &'static str,
    texts: &[String],
) -> anyhow::Result<Vec<T>> {
    texts.iter().map(|text| word(argument, text)).collect()
}

/// The name of a variant in JSON.
pub fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).unwrap_or_default().as_str().unwrap_or_default().into()
}

/// A value as the dicts, lists and words of its JSON.
pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    loads(py, &serde_json::to_string(value)?)
}

/// JSON in Python's dialect, with floats in place of the words for NaN and the infinities. The value
/// must hold no text of a user's.
pub fn json_with_floats(value: &impl Serialize) -> anyhow::Result<String> {
    let words = [("\"NaN\"", "NaN"), ("\"inf\"", "Infinity"), ("\"-inf\"", "-Infinity")];
    let text = serde_json::to_string(value)?;
    Ok(words.iter().fold(text, |text, (word, number)| text.replace(word, number)))
}

/// A value as the dicts and lists of its [`json_with_floats`].
pub fn numbers<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    loads(py, &json_with_floats(value)?)
}

/// The pose of the argument `start`, which must be finite.
pub fn pose(numbers @ [x, y, yaw]: [f64; 3]) -> anyhow::Result<fieldproof::map::Pose> {
    anyhow::ensure!(numbers.iter().all(|number| number.is_finite()), "start must be finite");
    Ok(fieldproof::map::Pose { x, y, yaw })
}

pub fn loads<'py>(py: Python<'py>, json: &str) -> Result<Bound<'py, PyAny>> {
    Ok(py.import("json")?.call_method1("loads", (json,))?)
}
