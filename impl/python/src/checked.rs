//! The registry of checked functions. `fieldproof/checked.py` gives them their Python form.

use anyhow::{Context, anyhow};
use fieldproof::checks::registry;
use fieldproof::harness::Function;
use fieldproof::harness::cases::shape::{Field, Shape};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyEllipsis, PyList, PyString};

use crate::errors::Result;

/// A call with no more doubles than this keeps the GIL, since it is quicker than the wait for it.
const SHORT_WIRE: usize = 64;

/// A name, the kind of its values, the words of a choice, and the length of a row of values.
type Described = (&'static str, &'static str, &'static [&'static str], Option<usize>);

/// An entry of the registry. Call it through `fieldproof.checked`.
#[pyclass(module = "fieldproof", frozen)]
pub struct Registered(&'static Function<'static>);

#[pymethods]
impl Registered {
    /// Each entry of the registry.
    #[staticmethod]
    fn all() -> Vec<Self> {
        registry().functions.iter().map(Self).collect()
    }

    /// The function's name.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name
    }

    /// The Lean definitions that the function mirrors.
    #[getter]
    fn rules(&self) -> &'static [&'static str] {
        self.0.rules
    }

    /// The inputs, the parameters and the outputs of the function.
    #[getter]
    fn fields(&self) -> (Vec<Described>, Vec<Described>, Vec<Described>) {
        let all = |fields: &[Field<'static>]| fields.iter().map(describe).collect();
        let (inputs, params) = self.arguments();
        (all(inputs), all(params), all(self.0.output.fields()))
    }

    /// The outputs for one value of each input.
    fn call<'py>(
        &self,
        inputs: Vec<Bound<'py, PyAny>>,
        params: &Bound<'py, PyDict>,
    ) -> Result<Vec<Bound<'py, PyAny>>> {
        let (py, mut overrides, mut wire) = (params.py(), self.overrides(params)?, Vec::new());
        for (&(name, shape), value) in self.with_fields(&inputs)? {
            put(shape, value, name, &mut wire)?;
        }
        let function = self.0;
        if function.input.is_list() {
            wire = std::mem::replace(&mut overrides, vec![0.0]);
        }
        let call = || function.implementation.call(&overrides, &wire, None);
        let output = if wire.len() > SHORT_WIRE { py.detach(call) } else { call() }?;
        let wire = &mut output.into_iter();
        Ok(self.0.output.fields().iter().map(|it| take(py, it.1, wire)).collect::<PyResult<_>>()?)
    }

    /// Computes each row of some columns, and gives the first that is refused, with the reason. An
    /// input is one value for all rows, or `...` for the next columns. The last ones are filled.
    fn call_columns(
        &self,
        inputs: Vec<Bound<PyAny>>,
        params: &Bound<PyDict>,
        columns: Vec<Bound<PyArray1<f64>>>,
    ) -> Result<Option<(usize, String)>> {
        let (overrides, mut columns) = (self.overrides(params)?, &columns[..]);
        let rows = columns.first().map_or(0, |column| column.len());
        let is_even = columns.iter().all(|column| column.len() == rows);
        let read = |(field, value)| Columns::new(field, value, &mut columns);
        let given = self.with_fields(&inputs)?.map(read).collect::<Result<Vec<_>>>()?;
        if !is_even || Some(columns.len()) != self.0.output.width() || self.0.input.is_list() {
            Err(anyhow!("the columns do not fit {}", self.0.name))?;
        }
        let outputs = columns.iter().map(|column| column.try_readwrite());
        let mut outputs = outputs.collect::<std::result::Result<Vec<_>, _>>()?;
        let output = outputs.iter_mut().map(|column| column.as_slice_mut());
        let mut output = output.collect::<std::result::Result<Vec<_>, _>>()?;
        let mut input = Vec::new();
        for Columns { same, each } in &given {
            input.extend(same.chunks(1));
            each.iter().try_for_each(|column| column.as_slice().map(|it| input.push(it)))?;
        }
        let function = &self.0.implementation;
        let called = params.py().detach(|| function.call_columns(&overrides, &input, &mut output));
        Ok(called.err().map(|(row, refusal)| (row, refusal.to_string())))
    }
}

impl Registered {
    /// The inputs and the parameters. The check of a model's parameters has those as its input.
    fn arguments(&self) -> (&'static [Field<'static>], &'static [Field<'static>]) {
        match self.0.input {
            Shape::Overrides(params) => (&[], params),
            input => (input.fields(), self.0.params.fields()),
        }
    }

    fn with_fields<'a, T>(
        &self,
        inputs: &'a [T],
    ) -> Result<impl Iterator<Item = (&'a Field<'static>, &'a T)>> {
        let fields = self.arguments().0;
        if fields.len() != inputs.len() {
            Err(anyhow!("{} has {} inputs", self.0.name, fields.len()))?;
        }
        Ok(fields.iter().zip(inputs))
    }

    fn overrides(&self, params: &Bound<PyDict>) -> Result<Vec<f64>> {
        let (known, mut wire) = (self.arguments().1, vec![params.len() as f64]);
        for (name, value) in params {
            let name: &str = name.extract()?;
            let index = known.iter().position(|field| field.0 == name);
            let index = index.with_context(|| format!("there is no parameter {name}"))?;
            wire.push(index as f64);
            put(known[index].1, &value, name, &mut wire)?;
        }
        if !(params.is_empty() || self.0.input.is_list()) {
            self.0.implementation.check_params(&wire).context("ill-formed parameters")?;
        }
        Ok(wire)
    }
}

/// The doubles of one input: the same for all rows, or a column for each.
struct Columns<'py> {
    same: Vec<f64>,
    each: Vec<PyReadonlyArray1<'py, f64>>,
}

impl<'py> Columns<'py> {
    fn new(
        &(name, shape): &Field,
        value: &Bound<'py, PyAny>,
        columns: &mut &[Bound<'py, PyArray1<f64>>],
    ) -> Result<Self> {
        let (mut same, mut each) = (Vec::new(), Vec::new());
        let (item, count) = item_of(shape);
        if kind(item) == "other" || !value.is_instance_of::<PyEllipsis>() {
            return put(shape, value, name, &mut same).map(|()| Self { same, each });
        }
        for column in columns.split_off(..count.unwrap_or(1)).context("a column is missing")? {
            let column = column.try_readonly()?;
            if !matches!(item, Shape::Double)
                && let Some(wrong) =
                    column.as_slice()?.iter().find(|&&it| item.span(&[it]).is_none())
            {
                Err(anyhow!("{name} must be {}, not {wrong}", expected(item)))?;
            }
            each.push(column);
        }
        Ok(Self { same, each })
    }
}

fn item_of(shape: Shape) -> (Shape, Option<usize>) {
    if let Shape::Array(count, item) = shape { (*item, Some(count)) } else { (shape, None) }
}

fn kind(shape: Shape) -> &'static str {
    match shape {
        Shape::Double => "float",
        Shape::Flag => "bool",
        Shape::Count(_) => "int",
        Shape::Choice(_) => "str",
        _ => "other",
    }
}

fn describe(&(name, shape): &Field<'static>) -> Described {
    let (item, count) = item_of(shape);
    (name, kind(item), if let Shape::Choice(words) = item { words } else { &[] }, count)
}

fn expected(shape: Shape) -> String {
    match shape {
        Shape::Double => "a number".into(),
        Shape::Flag => "True or False".into(),
        Shape::Count(most) => format!("a whole number from 0 to {most}"),
        Shape::Choice(words) => format!("one of {}", words.join(", ")),
        Shape::List(_) => "a list".into(),
        Shape::Array(count, _) => format!("a list of {count}"),
        Shape::Record(fields) | Shape::Overrides(fields) => {
            format!("a dict of {}", Vec::from_iter(fields.iter().map(|it| it.0)).join(", "))
        }
    }
}

/// Appends a Python value to a wire.
fn put(shape: Shape, value: &Bound<PyAny>, path: &str, wire: &mut Vec<f64>) -> Result<()> {
    let wrong = || anyhow!("{path} must be {}, not {:.80}", expected(shape), format!("{value:?}"));
    match shape {
        Shape::Double | Shape::Flag | Shape::Count(_) => {
            let number = value.extract().ok().filter(|&number| shape.span(&[number]).is_some());
            wire.push(number.ok_or_else(wrong)?);
        }
        Shape::Choice(words) => {
            let word: &str = value.extract().map_err(|_| wrong())?;
            wire.push(words.iter().position(|&known| known == word).ok_or_else(wrong)? as f64);
        }
        Shape::List(item) | Shape::Array(_, item) => {
            let items: Vec<Bound<PyAny>> = value.extract().map_err(|_| wrong())?;
            if item_of(shape).1.is_some_and(|count| count != items.len()) {
                Err(wrong())?;
            }
            wire.extend(shape.is_list().then_some(items.len() as f64));
            for (index, value) in items.iter().enumerate() {
                put(*item, value, &format!("{path}[{index}]"), wire)?;
            }
        }
        Shape::Record(fields) | Shape::Overrides(fields) => {
            value.len().ok().filter(|&count| count == fields.len()).ok_or_else(wrong)?;
            for &(name, field) in fields {
                let value = value.get_item(name).map_err(|_| wrong())?;
                put(field, &value, &format!("{path}.{name}"), wire)?;
            }
        }
    }
    Ok(())
}

/// Takes a Python value from a wire.
fn take<'py>(
    py: Python<'py>,
    shape: Shape,
    wire: &mut std::vec::IntoIter<f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut next = || wire.next().unwrap_or_default();
    match shape {
        Shape::Double => next().into_bound_py_any(py),
        Shape::Flag => (next() == 1.0).into_bound_py_any(py),
        Shape::Count(_) => (next() as u64).into_bound_py_any(py),
        Shape::Choice(words) => Ok(PyString::new(py, words[next() as usize]).into_any()),
        Shape::List(item) | Shape::Array(_, item) => {
            let count = item_of(shape).1.unwrap_or_else(|| next() as usize);
            if matches!(item, Shape::Double) {
                return Ok(PyArray1::from_iter(py, wire.take(count)).into_any());
            }
            let items = (0..count).map(|_| take(py, *item, wire));
            Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Shape::Record(fields) | Shape::Overrides(fields) => {
            let record = PyDict::new(py);
            fields.iter().try_for_each(|it| record.set_item(it.0, take(py, it.1, wire)?))?;
            Ok(record.into_any())
        }
    }
}
