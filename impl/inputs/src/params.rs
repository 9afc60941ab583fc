//! The parameter file: TOML, in which each key is optional.
//!
//! The defaults, as a tree of named values, say which keys there are and what each one takes.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use fieldproof_checks::Named;
use fieldproof_files::{format, limit_size, read_input};
use fieldproof_fleet::{BadParams, Params};
use fieldproof_sim::params::ScanSource;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use toml::de::{DeTable, DeValue, ValueDeserializer};

/// The version of the file.
pub const FORMAT: u32 = 1;
/// The largest file. One with each key takes 4 KiB.
const MAX_MIB: usize = 1;

/// One value of a file.
struct Entry {
    /// The dotted key, with its tables.
    key: String,
    /// Where the key stands in the text.
    offset: usize,
    value: Value,
}

/// Where in the text a fault is, and its cause.
type Fault = (usize, String);
type Check = fn(&Params) -> Result<(), BadParams>;

/// The error for a file that can be read, with a value that a check refuses.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refused {
    /// The table of the checked module that refuses the value, or `None` for another check.
    pub module: Option<&'static str>,
    message: String,
}

/// Reads and checks a parameter file.
pub fn read(path: &Path) -> Result<Params> {
    let (name, text) = read_input(path)?;
    parse(&name, &text)
}

/// Parses and checks a TOML text of parameters. An error starts with `name` and the line.
pub fn parse(name: &str, text: &str) -> Result<Params> {
    parse_with(name, text, Params::check)
}

/// Parses parameters that are only looked at, and checks their ranges. Their vehicle may fail its
/// contract, as one that drove without the guard may.
pub fn parse_stored(name: &str, text: &str) -> Result<Params> {
    parse_with(name, text, Params::check_ranges)
}

/// Reads a parameter file that is only looked at, as [`parse_stored`] parses a text.
pub fn read_stored(path: &Path) -> Result<Params> {
    let (name, text) = read_input(path)?;
    parse_stored(&name, &text)
}

fn parse_with(name: &str, text: &str, check: Check) -> Result<Params> {
    limit_size(name, text, MAX_MIB)?;
    let located = |(offset, cause): Fault| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        anyhow!("{name}:{line}: {cause}")
    };
    let document = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        let line: String = text[start..].lines().take(1).flat_map(str::chars).take(80).collect();
        located((offset, format!("{:?} is not TOML: {}", line.trim(), error.message())))
    })?;
    let (defaults, mut given) = (named(&Params::default()), Vec::new());
    collect(text, document.get_ref(), &defaults, "", &mut given).map_err(located)?;
    let without = |left_out: Option<&str>| {
        let mut tree = defaults.clone();
        for Entry { key, value, .. } in given.iter().filter(|given| Some(&*given.key) != left_out) {
            *key.split('.').fold(&mut tree, |table, name| &mut table[name]) = value.clone();
        }
        from_named(&tree, check)
    };
    without(None).map_err(|error| {
        let cause = error.to_string();
        // A range can depend on another key, so the key that a check names may not be in the file.
        let named = given.iter().find(|given| cause.split(' ').next() == Some(&given.key));
        let decides = |given: &&Entry| {
            !without(Some(&given.key)).is_err_and(|left| left.to_string() == cause)
        };
        let placed = match (named, given.iter().find(decides)) {
            (Some(given), _) => located((given.offset, cause)),
            (None, Some(given)) => {
                located((given.offset, format!("with this {}, {cause}", given.key)))
            }
            (None, None) => anyhow!("{name}: {cause}"),
        };
        match error.downcast::<Refused>() {
            Ok(refused) => Refused { message: placed.to_string(), ..refused }.into(),
            Err(_) => placed,
        }
    })
}

/// The text of a parameter file that reads back to the same bits.
pub fn to_toml(params: &Params) -> String {
    let mut text = String::new();
    write_table("", &named(params), &mut text);
    text
}

/// The keys of a file with their values. An optional one that is not set is null.
pub fn named(params: &Params) -> Value {
    json!({
        "format": FORMAT,
        "shield": params.shield.to_named(),
        "residual": params.residual.to_named(),
        "launch_hold": params.launch_hold.to_named(),
        "gear": params.gear.to_named(),
        "shaping": params.shaping.to_named(),
        "reward": params.reward.to_named(),
        "vehicle": params.vehicle,
        "contract": params.contract,
        "guard": params.guard,
        "pace": params.pace,
        "driver": params.driver,
        "task": params.task,
    })
}

fn from_named(tree: &Value, check: Check) -> Result<Params> {
    fn checked<P: Named>(tree: &Value, table: &'static str) -> Result<P> {
        let judged = P::from_named(table, &tree[table]).map_err(anyhow::Error::msg)?;
        Ok(judged.map_err(|cause| Refused {
            module: Some(table),
            message: format!("{table}.{cause}"),
        })?)
    }
    let params = Params {
        shield: checked(tree, "shield")?,
        residual: checked(tree, "residual")?,
        launch_hold: checked(tree, "launch_hold")?,
        gear: checked(tree, "gear")?,
        shaping: checked(tree, "shaping")?,
        reward: checked(tree, "reward")?,
        vehicle: Deserialize::deserialize(&tree["vehicle"])?,
        contract: Deserialize::deserialize(&tree["contract"])?,
        guard: Deserialize::deserialize(&tree["guard"])?,
        pace: Deserialize::deserialize(&tree["pace"])?,
        driver: Deserialize::deserialize(&tree["driver"])?,
        task: Deserialize::deserialize(&tree["task"])?,
    };
    check(&params).map_err(|cause| Refused {
        module: matches!(cause, BadParams::Contract(_)).then_some("guard"),
        message: cause.to_string(),
    })?;
    if params.vehicle.scan.crops && params.vehicle.scan.source == ScanSource::Planar {
        let cause =
            "vehicle.scan.crops needs source = \"sweep\", since the planar scan sees no crop";
        bail!(Refused { module: None, message: cause.into() });
    }
    Ok(params)
}

/// Lists the values of a table and of those in it, each as the type of its default.
fn collect(
    text: &str,
    table: &DeTable,
    defaults: &Value,
    prefix: &str,
    given: &mut Vec<Entry>,
) -> Result<(), Fault> {
    // A file of another format is told so before its keys are judged.
    let (format, others): (Vec<_>, Vec<_>) =
        table.iter().partition(|(name, _)| name.get_ref() == "format");
    for (name, value) in format.into_iter().chain(others) {
        let (key, offset) = (format!("{prefix}{}", name.get_ref()), name.span().start);
        let Some(default) = defaults.get(name.get_ref().as_ref()) else {
            let known = defaults.as_object().into_iter().flat_map(Map::keys);
            let known: Vec<&str> = known.map(String::as_str).collect();
            let place =
                prefix.strip_suffix('.').map_or("the file".into(), |name| format!("[{name}]"));
            return Err((offset, format!("unknown key {key:?}; {place} has {}", known.join(", "))));
        };
        if let (DeValue::Table(inner), Value::Object(_)) = (value.get_ref(), default) {
            collect(text, inner, default, &format!("{key}."), given)?;
            continue;
        }
        let read = toml::Value::deserialize(ValueDeserializer::from(value.clone())).ok();
        let written = text.get(value.span()).and_then(|it| it.lines().next()).unwrap_or_default();
        let value = as_type_of(default, read)
            .map_err(|wanted| (offset, format!("{key} must be {wanted}, not {written:.80}")))?;
        if key == "format" {
            format::check(&value, FORMAT).map_err(|cause| (offset, cause.to_string()))?;
        }
        given.push(Entry { key, offset, value });
    }
    Ok(())
}

/// A value as the type of its default, or else what that type is called.
fn as_type_of(default: &Value, value: Option<toml::Value>) -> Result<Value, &'static str> {
    let value = value.as_ref();
    let number = value.and_then(|it| it.as_float().or(it.as_integer().map(|whole| whole as f64)));
    let count = number.filter(|&count| f64::from(count as u32) == count).map(|count| count as u32);
    let (flag, word) = (value.and_then(toml::Value::as_bool), value.and_then(toml::Value::as_str));
    match default {
        Value::Object(_) => Err("a table"),
        Value::Bool(_) => flag.map(Value::from).ok_or("true or false"),
        Value::String(_) => word.map(Value::from).ok_or("a word in quotes"),
        _ if default.is_u64() => {
            count.map(Value::from).ok_or("a whole number from 0 to 4294967295")
        }
        _ => number.filter(|number| number.is_finite()).map(Value::from).ok_or("a finite number"),
    }
}

fn write_table(name: &str, table: &Value, text: &mut String) {
    let members = table.as_object().into_iter().flatten();
    let (tables, values): (Vec<_>, Vec<_>) = members.partition(|(_, value)| value.is_object());
    if !name.is_empty() && !values.is_empty() {
        text.push_str(&format!("\n[{name}]\n"));
    }
    // JSON and TOML spell finite numbers, flags and plain words alike.
    text.extend(values.into_iter().map(|(key, value)| match value {
        Value::Null => format!("# {key} is not set\n"),
        value => format!("{key} = {value}\n"),
    }));
    for (key, inner) in tables {
        write_table(format!("{name}.{key}").trim_start_matches('.'), inner, text);
    }
}
