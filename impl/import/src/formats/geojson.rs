//! GeoJSON and sequences of it, read one feature at a time so that a fault names its feature.

mod pieces;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use self::pieces::{List, Members, Position};
use crate::crs::Crs;
use crate::export::FORMAT;
use crate::feature::{Feature, Part, Path, excerpt};
use crate::files::Input;
use crate::files::format::RECORD_SEPARATOR;
use crate::limits;

/// A `crs` member names its system in far fewer bytes.
const LONGEST_CRS: usize = 1 << 16;
/// A longer list or object among the properties is data, and no label.
const LONGEST_NESTED: usize = 256;

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow)]
    features: Option<List<'a>>,
    #[serde(borrow)]
    geometries: Option<List<'a>>,
    geometry: Option<&'a RawValue>,
    coordinates: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    crs: Option<&'a RawValue>,
}

/// Reads one GeoJSON text, or several in a row.
pub fn read(input: Input) -> Result<Vec<Feature>, String> {
    let text = &*input.file.text();
    let spaced = text.contains(RECORD_SEPARATOR).then(|| text.replace(RECORD_SEPARATOR, " "));
    let text = spaced.as_deref().unwrap_or(text);
    let mut texts = serde_json::Deserializer::from_str(text).into_iter::<Object>();
    let (mut reader, mut start) = (Reader { input, features: Vec::new(), crs: None, count: 0 }, 0);
    while let Some(top) = texts.next() {
        let top = top.map_err(|error| syntax_fault(text, &error))?;
        reader.top(&top, &text[start..texts.byte_offset()])?;
        start = texts.byte_offset();
    }
    let crs = match reader.crs {
        Some(member) => Crs::named(&crs_name(member)?)?,
        None => Crs::assumed("GeoJSON without a `crs` member"),
    };
    crs.to_wgs84(&mut reader.features, reader.input.notes)?;
    Ok(reader.features)
}

/// Whether a feature is marked to be ignored, as most of an exported map is. Its geometry is not
/// read, and counts against no limit.
fn is_ignored(feature: &Feature) -> bool {
    feature.word("fieldproof") == "ignore"
}

struct Reader<'a, 'b> {
    input: Input<'b>,
    features: Vec<Feature>,
    /// The first `crs` member that was met.
    crs: Option<&'a RawValue>,
    /// The features so far, with those that are ignored.
    count: usize,
}

impl<'a> Reader<'a, '_> {
    fn top(&mut self, top: &Object<'a>, text: &'a str) -> Result<(), String> {
        // Members that the standard does not define may have any type, and may be repeated.
        let Members(foreign) = parse(text).unwrap_or_default();
        let member = |key: &str| scalar(foreign.get(key)?);
        if foreign.contains_key("elements") && top.kind.is_none() && top.features.is_none() {
            return Err("it is raw data of OpenStreetMap; export it as GeoJSON".into());
        }
        if let (Some(first), Some(own)) = (self.crs, top.crs)
            && crs_name(first)? != crs_name(own)?
        {
            let number = self.count + 1;
            return Err(format!("feature {number}: its `crs` is not that of those before it"));
        }
        self.crs = self.crs.or(top.crs);
        let credit = member("attribution").or_else(|| member("copyright"));
        self.input.notes.credit = self.input.notes.credit.take().or(credit.as_deref().map(excerpt));
        let (members, name) = match &top.features {
            Some(List(members)) => (members.iter().map(|it| it.get()).collect(), member("name")),
            None => (vec![text], None),
        };
        let name = name.as_deref().map(excerpt);
        let format = member("format").and_then(|format| format.parse::<u32>().ok());
        let other_format = format.filter(|format| !(1..=FORMAT).contains(format));
        for member in members {
            self.count += 1;
            let mut feature = Feature::new(self.count, "");
            feature.export_format = format;
            feature.parents.extend(name.clone());
            let read = self.object(member, 0, &mut feature);
            // In a file that is not ours, `format` may mean anything.
            if let Some(version) = other_format
                && feature.text("fieldproof").is_some()
            {
                return Err(format!("this version reads formats 1 to {FORMAT}, not {version}"));
            }
            read.map_err(|cause| feature.fault(cause))?;
            self.input.budget.take(&feature)?;
            self.features.extend((!is_ignored(&feature)).then_some(feature));
        }
        Ok(())
    }

    fn object(&mut self, text: &'a str, depth: usize, feature: &mut Feature) -> Result<(), String> {
        limits::check_nesting(depth, limits::GEOMETRY_NESTING)?;
        let Some(object): Option<Object> = parse(text)? else { return Ok(()) };
        self.crs = self.crs.or(object.crs);
        read_properties(&object, feature)?;
        let kind = excerpt(&object.kind.unwrap_or_default());
        let members = match (kind.to_lowercase().as_str(), object.coordinates) {
            _ if is_ignored(feature) => vec![],
            ("feature", _) => Vec::from_iter(object.geometry),
            ("geometrycollection", _) => object.geometries.map_or(vec![], |list| list.0),
            ("featurecollection", _) => return Err("a collection has no place here".into()),
            (_, Some(coordinates)) => {
                self.input.budget.take_vertices(coordinates.get().matches('[').count())?;
                feature.parts.extend(parts(&kind, coordinates.get())?);
                return Ok(());
            }
            (kind, None) if parts(kind, "[]").is_ok() => vec![],
            _ => return Err(unknown_type(&kind)),
        };
        members.iter().try_for_each(|member| self.object(member.get(), depth + 1, feature))
    }
}

fn parts(kind: &str, coordinates: &str) -> Result<Vec<Part>, String> {
    let path = |path: Vec<Position>| path.into_iter().map(|at| at.0).collect::<Path>();
    let paths = |paths: Vec<Vec<Position>>| paths.into_iter().map(path).collect::<Vec<_>>();
    Ok(match kind.to_lowercase().as_str() {
        "point" if parse::<[u8; 0]>(coordinates).is_ok() => Vec::new(),
        "point" => vec![Part::Point(parse::<Position>(coordinates)?.0)],
        "multipoint" => path(parse(coordinates)?).into_iter().map(Part::Point).collect(),
        "linestring" => vec![Part::Line(path(parse(coordinates)?))],
        "multilinestring" => paths(parse(coordinates)?).into_iter().map(Part::Line).collect(),
        "polygon" => vec![Part::Polygon(paths(parse(coordinates)?))],
        "multipolygon" => {
            parse::<Vec<_>>(coordinates)?.into_iter().map(paths).map(Part::Polygon).collect()
        }
        _ => return Err(unknown_type(kind)),
    })
}

fn unknown_type(kind: &str) -> String {
    match kind {
        "" => "it has no `type`, so it is JSON but not GeoJSON".into(),
        _ => format!("its `type` is \"{kind}\", which is neither a feature nor a geometry"),
    }
}

fn read_properties(object: &Object, feature: &mut Feature) -> Result<(), String> {
    // Some writers give a list, or null, where there are none.
    fn members(object: Option<&RawValue>) -> Result<BTreeMap<String, &RawValue>, String> {
        let text = object.map(RawValue::get).filter(|text| text.starts_with('{'));
        parse(text.unwrap_or("{}")).map(|Members(members)| members)
    }
    let flat = members(object.properties)?;
    let tags = flat.iter().find(|(key, _)| key.eq_ignore_ascii_case("tags"));
    let tags = members(tags.map(|(_, tags)| *tags))?;
    if !tags.is_empty() {
        feature.set("@tags", "nested");
    }
    let id = object.id.map(|id| ("id".to_owned(), id));
    for (key, value) in flat.into_iter().chain(tags).chain(id) {
        match scalar(value) {
            Some(text) => feature.set(&key, &text),
            None if key.eq_ignore_ascii_case("tags") && feature.text("@tags").is_some() => {}
            None => feature.set(&format!("[{key}]"), &nested_texts(value).join(" ")),
        }
    }
    limits::check_properties(feature.keys().len())
}

/// The texts in a short list or object, which may call a feature a keep-out.
fn nested_texts(value: &RawValue) -> Vec<String> {
    use serde_json::Value;
    let short = Some(value.get()).filter(|text| text.len() <= LONGEST_NESTED);
    let items = match short.and_then(|text| parse(text).ok()) {
        Some(Value::Array(items)) => items,
        Some(Value::Object(members)) => members.into_iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    items.iter().filter_map(Value::as_str).map(String::from).collect()
}

/// A string, a number or a truth value as text. `21.0` reads as `21`, as it does in a Shapefile.
fn scalar(value: &RawValue) -> Option<String> {
    let text = value.get();
    match text.as_bytes()[0] {
        b'"' => parse(text).ok(),
        b'{' | b'[' | b'n' => None,
        _ if text.contains('.') => text.parse().ok().map(|number: f64| number.to_string()),
        _ => Some(text.to_owned()),
    }
}

fn crs_name(member: &RawValue) -> Result<String, String> {
    limits::check_count("bytes in `crs`", member.get().len(), LONGEST_CRS)?;
    let crs: serde_json::Value = parse(member.get()).map_err(|cause| format!("`crs`: {cause}"))?;
    let names = ["", "/properties/name", "/properties/code", "/properties/href", "/properties/urn"];
    let name = |pointer: &&str| match crs.pointer(pointer)? {
        serde_json::Value::String(name) => Some(name.clone()),
        value => value.as_u64().map(|code| code.to_string()),
    };
    names.iter().find_map(name).ok_or_else(|| "the `crs` member names no system".to_owned())
}

/// Parses a piece of the file. Lines and columns within it would mislead, so they are left out.
fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        cause.chars().take(160).collect()
    })
}

/// Describes a syntax error and quotes the spot, which shows a `NaN` for what it is.
fn syntax_fault(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let spot: String = rest.chars().take(20).collect();
    format!("it cannot be read as GeoJSON: {error}, at `{spot}`")
}
