//! `evaluate`

use serde_json::{Value, json};

use crate::common::{Folder, Ran};

const NAME: &str = "<script>a&b";

/// Two small fields in `farm.geojson`.
fn farm() -> Folder {
    let field = |name: &str, west: f64| {
        let (east, south, north) = (west + 0.001, 50.0, 50.0006);
        let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
        json!({"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    let features = [field(NAME, 11.0), field("Lower", 11.0013)];
    let folder = Folder::empty();
    folder.write(
        "farm.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    folder
}

fn evaluate(folder: &Folder, arguments: &str) -> Ran {
    let mut command = folder.command(&format!("evaluate --map farm.geojson {arguments}"));
    Ran::of(command.env("FIELDPROOF_CACHE", folder.path("cache")), "")
}

/// A NaN would be written as null too.
fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(items) => items.values().any(has_null),
        other => other.is_null(),
    }
}

#[test]
fn the_json_and_the_page_are_whole_and_the_same_on_any_threads() {
    let folder = farm();
    let one = evaluate(&folder, "--json --threads 1 --html one.html").exits(0);
    let three = evaluate(&folder, "--json --threads 3 --html three.html").exits(0);
    let (report, page) = (one.json(), folder.read("one.html"));
    assert!(one.out == three.out && page == folder.read("three.html"));

    assert!(!has_null(&report));
    assert_eq!((&report["format"], &report["policy"]), (&json!(1), &json!("random")));
    assert_eq!(report["protocol"]["rules"]["reproduces"]["answer"], true);
    let rows = report["suite"]["rows"].as_array().unwrap();
    for summary in rows.iter().chain(report["protocol"]["cells"].as_array().unwrap()) {
        for metric in report["metrics"].as_array().unwrap() {
            let estimate = &summary["metrics"][metric["key"].as_str().unwrap()];
            assert!(estimate["interval"].is_array() != estimate["reason"].is_string(), "{metric}");
        }
    }

    let parts = [
        "declared model",
        "id=\"safety\"",
        "Least distance to a worker",
        "id=\"verdicts\"",
        "id=\"gains\"",
        "id=\"regret\"",
        "Driven track<",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert_eq!(page.matches("<figure>").count(), 9 + 6);
    assert!(page.contains("&lt;script&gt;a&amp;b"));
    for absent in ["<script", "src=", "href=", "NaN", "synthetic"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn only_the_first_acceptance_rule_decides_the_exit_status() {
    let folder = farm();
    folder.write("tight.toml", "[task]\ntime_limit_ratio = 1.15\n");
    let hostile =
        evaluate(&folder, "--only protocol --params tight.toml --policy hostile --unshielded");
    hostile.exits(0).says(&["WITHOUT the shield", "2 of 2 missions", "No. Deploy with gain 0."]);

    folder.write("late.toml", "[task]\ntime_limit_ratio = 0.2\n");
    evaluate(&folder, "--params late.toml --html late.html")
        .exits(1)
        .says(&["0 of 2 missions", NAME]);
    assert!(folder.read("late.html").contains("No run gives a value."));
    let suite = evaluate(&folder, "--params late.toml --only suite --json").exits(0).json();
    assert!(!has_null(&suite) && suite.get("protocol").is_none());
}

#[test]
fn a_baseline_that_hits_is_shown_apart_and_gets_no_green_card() {
    let folder = farm();
    let options = "--only safety --policy adversary --seed 3 --html page.html";
    evaluate(&folder, options).exits(0);
    assert!(folder.read("page.html").contains("<article class=\"yes\"><h3>Did the guarded"));
    evaluate(&folder, &format!("{options} --unguarded"))
        .exits(0)
        .says(&["WITHOUT the guard", "Only the reference driver had the guard"]);
    assert!(folder.read("page.html").contains("<article class=\"no\"><h3>Did the guarded"));
}

#[test]
fn the_safety_part_reports_only_its_own_scores() {
    let folder = farm();
    let ran = evaluate(&folder, "--only safety --missions 1 --html safety.html").exits(0);
    let page = folder.read("safety.html");
    for text in [&ran.out, &page].map(|text| text.to_lowercase()) {
        assert!(["fuel", "regret", "latency"].iter().all(|score| !text.contains(score)), "{text}");
    }
    assert!(page.contains("contacts_actor_per_100"));
}

#[test]
fn bad_options_are_refused_and_no_input_is_overwritten() {
    let folder = farm();
    for bad in ["--gain 1.5", "--gain -1", "--gain nan", "--missions 0", "--policy kind"] {
        evaluate(&folder, bad).exits(2).says(&[&bad[2..6]]);
    }
    let before = folder.read("farm.geojson");
    evaluate(&folder, "--only suite --missions 1 --html farm.geojson")
        .exits(2)
        .says(&["named twice"]);
    assert_eq!(folder.read("farm.geojson"), before);
}
