//! Knows the outputs of 0.1.0 that now have a checksum, by the exact form that they had.
//!
//! A file that another program has saved, or that has gained a feature or a comment, has lost that
//! form. A number that was changed in a text editor cannot be seen.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::drive::{ScenarioFile, scenario_text};

/// The roles in the order of a map export.
const ROLES: [&[&str]; 5] =
    [&["field"], &["lane"], &["yard", "verge", "closed"], &["obstacle"], &["ignore"]];
/// The properties of what was surveyed.
const SURVEYED_KEYS: [&str; 7] =
    ["fieldproof", "name", "skipped", "width", "surface", "kind", "height"];

/// The properties of each feature after home, if each has a line that is spelt as we spell it.
fn exported_features(text: &str) -> Option<Vec<Value>> {
    let (head, lines) = text.strip_suffix("\n]}\n")?.split_once(",\"features\":[\n")?;
    let head: Value = serde_json::from_str(&format!("{head}}}")).ok()?;
    let properties = lines.split(",\n").map(|line| {
        let mut feature: Value = serde_json::from_str(line).ok()?;
        let spelt = feature.to_string();
        feature.get_mut("properties").filter(|_| spelt == line).map(Value::take)
    });
    let mut properties = properties.collect::<Option<Vec<_>>>()?;
    let is_export = matches!(head["format"].as_u64(), Some(1 | 2))
        && head.get("checksum").is_none()
        && properties.remove(0)["fieldproof"] == "home";
    is_export.then_some(properties)
}

pub fn is_map(text: &str) -> bool {
    let Some(features) = exported_features(text) else { return false };
    let rank = |it: &Value| {
        let is_known = |key: &String| SURVEYED_KEYS.contains(&&key[..]);
        let is_ours = it.get("product").is_some() || it.as_object()?.keys().all(is_known);
        let role = it["fieldproof"].as_str().filter(|_| is_ours)?;
        ROLES.iter().position(|roles| roles.contains(&role))
    };
    let ranks: Option<Vec<usize>> = features.iter().map(rank).collect();
    let fields = features.iter().filter(|it| it["fieldproof"] == "field");
    let scouted = fields.filter(|it| it.get("skipped").is_none()).map(|it| &it["name"]);
    let looped = features.iter().filter(|it| it["product"] == "loop").map(|it| &it["field"]);
    ranks.is_some_and(|ranks| ranks.first() == Some(&0) && ranks.is_sorted()) && scouted.eq(looped)
}

pub fn is_plan(text: &str) -> bool {
    let is_of_plan = |it: &Value| it["product"] == "leg" || it.get("order").is_some();
    exported_features(text).is_some_and(|features| features.iter().all(is_of_plan))
}

pub fn is_scenario(text: &str) -> bool {
    ScenarioFile::parse("", text).is_ok_and(|ScenarioFile { scenario, .. }| {
        scenario.description.starts_with("For the mission to ")
            && scenario_text(&scenario).is_ok_and(|spelt| spelt == text)
    })
}

pub fn is_mask_yaml(text: &str) -> bool {
    let heads = ["keepout_mask.pgm\nmode: trinary", "speed_mask.pgm\nmode: scale"];
    let origin = heads.iter().find_map(|head| {
        text.strip_prefix(&format!("image: {head}\nresolution: 0.25\norigin: ["))?
            .strip_suffix(", 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
    });
    origin.is_some_and(|origin| !origin.contains('\n'))
}

/// A PGM without a comment, in white and at most one other shade.
pub fn is_mask_image(bytes: &[u8]) -> bool {
    let parts: Vec<&[u8]> = bytes.splitn(4, |&byte| byte == b'\n').collect();
    let [b"P5", _, b"255", pixels] = parts[..] else { return false };
    let mut shades = BTreeSet::from([u8::MAX]);
    shades.extend(pixels);
    shades.len() <= 2
}
