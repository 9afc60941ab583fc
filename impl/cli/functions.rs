//! `fieldproof functions`

use anyhow::Result;
use clap::Args;
use fieldproof::checks::registry;
use fieldproof::harness::Function;
use fieldproof::harness::cases::shape::Shape;
use serde_json::{Value, json};

use crate::options::Common;
use crate::output::{self, Outcome};

#[derive(Args)]
pub struct Functions {
    /// The checked functions [default: all]
    #[arg(value_name = "FN")]
    names: Vec<String>,
}

impl Functions {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let functions = registry().select(&self.names).map_err(anyhow::Error::msg)?;
        let described = functions.iter().map(|function| {
            let [input, params, output] = [function.input, function.params, function.output].map(schema);
            json!({ "name": function.name, "model": function.model, "in": input, "params": params, "out": output })
        });
        let described: Vec<Value> = described.collect();
        output::report(common.json, &json!({ "functions": described }), || {
            functions.iter().copied().flat_map(describe).collect()
        })?;
        Ok(Outcome::Success)
    }
}

fn describe(function: &Function) -> Vec<String> {
    let mut lines = vec![format!("{} ({})", function.name, function.rules.join(", "))];
    let parts = [("in", function.input), ("params", function.params), ("out", function.output)];
    let parts = parts.into_iter().filter(|part| !matches!(part.1, Shape::Overrides([])));
    lines.extend(parts.map(|(key, shape)| format!("  {key:<7}{}", text(&schema(shape)))));
    lines
}

/// A value like those of the shape, with the name of its type in place of each single value.
fn schema(shape: Shape) -> Value {
    match shape {
        Shape::Double => "double".into(),
        Shape::Flag => "bool".into(),
        Shape::Count(_) => "count".into(),
        Shape::Choice(words) => words.join("|").into(),
        Shape::List(item) => json!([schema(*item)]),
        Shape::Array(length, item) => vec![schema(*item); length].into(),
        Shape::Record(fields) | Shape::Overrides(fields) => {
            fields.iter().map(|&(name, shape)| (name, schema(shape))).collect()
        }
    }
}

/// A schema in short: a field without a type is a double.
fn text(schema: &Value) -> String {
    match schema {
        Value::Object(fields) => {
            let field = |(name, schema): (&String, &Value)| match schema {
                _ if schema == "double" => name.clone(),
                _ => format!("{name}: {}", text(schema)),
            };
            format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        Value::Array(items) if items.len() > 1 => format!("[{}; {}]", text(&items[0]), items.len()),
        Value::Array(items) => format!("[{}]", text(&items[0])),
        single => single.as_str().unwrap_or_default().into(),
    }
}
