//! The kinds of file that maps and plans are written to.
//!
//! An export of 0.1.0 has no checksum, and is known by its exact form. A file that another program has
//! saved, or that has gained a feature, has lost that form. A number that was edited cannot be seen.

use fieldproof_files::words::has_pieces;
use fieldproof_files::{Kind, Placement};
use serde_json::Value;

/// The GeoJSON of a map.
pub const MAP_EXPORT: Kind = Kind::sealed("map export", Placement::JSON_MEMBER, is_map);
/// The GeoJSON of a plan.
pub const PLAN_EXPORT: Kind = Kind::sealed("plan export", Placement::JSON_MEMBER, is_plan);
/// The SVG of any command.
pub const PICTURE: Kind = Kind::by_start("picture", |start| {
    let frame = [
        r##" font-family="sans-serif" font-size="13" fill="#22262a" role="img"><title>"##,
        r##" fill="#fff"></rect><text x="20" y="36" font-size="22" font-weight="bold">"##,
        r#"</text><svg x="20" y="76" "#,
    ];
    has_pieces(start, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 "#, &frame)
});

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

fn is_map(text: &str) -> bool {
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

fn is_plan(text: &str) -> bool {
    let is_of_plan = |it: &Value| it["product"] == "leg" || it.get("order").is_some();
    exported_features(text).is_some_and(|features| features.iter().all(is_of_plan))
}
