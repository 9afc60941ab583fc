//! Gives an exported map of format 1 the properties that later formats write.
//!
//! Format 1 does not say which obstacles came from OpenStreetMap, where a lane implies a gap.

use crate::feature::Feature;
use crate::notes::Notes;

/// How format 1 starts the title of a synthetic farm.
const TITLE: &str = "Synthetic farm, seed ";

pub fn upgrade(features: &mut [Feature], notes: &mut Notes) {
    let is_first = |feature: &Feature| feature.export_format == Some(1);
    let is_osm = notes.credit.as_ref().is_some_and(|credit| credit.contains("OpenStreetMap"))
        || features.iter().any(|feature| is_first(feature) && is_tagged_lane(feature));
    let mut last = 0;
    // What was added later stands after the ignored products, or is not rounded as the export is.
    for feature in features.iter_mut().filter(|feature| is_first(feature)) {
        let is_rounded = |degrees: f64| (degrees * 1e8).round() / 1e8 == degrees;
        last = if feature.number == 1 || feature.number == last + 1 { feature.number } else { 0 };
        if last == 0 || !feature.coords().all(|at| is_rounded(at.x) && is_rounded(at.y)) {
            continue;
        }
        let is_synthetic = feature.parents.iter().any(|name| name.starts_with(TITLE));
        match feature.word("fieldproof").as_str() {
            "closed" if is_synthetic => feature.replace("fieldproof", "bare"),
            _ if is_synthetic || !is_osm => {}
            "closed" => feature.set("gaps", "yes"),
            "obstacle" if feature.word("kind") != "structure" => feature.set("gaps", "yes"),
            "lane" if is_tagged_lane(feature) => {
                feature.set("measured", "no");
                if feature.word("surface") == "paved" && feature.word("width").as_str() >= "5" {
                    let what = "Lanes of an older export that may be public roads, and are open";
                    notes.count(what, "");
                }
            }
            _ => {}
        }
    }
}

/// Whether a feature is a lane of the size that a `highway` tag gives.
fn is_tagged_lane(feature: &Feature) -> bool {
    let size = (feature.word("width"), feature.word("surface"));
    feature.word("fieldproof") == "lane"
        && matches!((&*size.0, &*size.1), ("3.5", _) | ("4" | "5" | "6" | "7", "paved"))
}
