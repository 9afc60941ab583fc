//! Kinds of fault that other projects have met between two implementations of one formula.

use std::thread;

use fieldproof::checked::{residual, reward, shaping, shield};
use fieldproof::checks::registry;
use fieldproof::harness::cases::wire::Put;
use fieldproof::harness::cases::{Line, Style};
use fieldproof::harness::subject::rust_answer;
use fieldproof::harness::{Answer, Oracle};
use serde_json::{Value, json};

use crate::common::{Folder, lean};

/// The one field of the output on which Lean and Rust agree, as its bits.
#[track_caller]
fn agreed(case: Value, field: &str) -> String {
    let case = Line::parse(registry(), &case.to_string()).unwrap().case;
    static ORACLE: std::sync::LazyLock<Oracle> =
        std::sync::LazyLock::new(|| Oracle(lean().model().unwrap()));
    let lean = ORACLE.answer(&case).unwrap().json(case.function, Style::Bits);
    assert_eq!(lean, rust_answer(&case).json(case.function, Style::Bits));
    serde_json::from_str::<Value>(&lean).unwrap()["out"][field].as_str().unwrap().into()
}

fn hex(double: f64) -> String {
    format!("{:#018x}", fieldproof::harness::cases::bits(double))
}

#[test]
fn min_and_max_keep_their_first_argument_on_a_tie_or_a_nan() {
    let corners = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1.0];
    for (a, b) in corners.into_iter().flat_map(|a| corners.map(|b| (a, b))) {
        let pair = json!({ "a": hex(a), "b": hex(b) });
        assert_eq!(
            agreed(json!({ "fn": "min", "in": pair }), "value"),
            hex(if b < a { b } else { a })
        );
        assert_eq!(
            agreed(json!({ "fn": "max", "in": pair }), "value"),
            hex(if a < b { b } else { a })
        );
    }
}

#[test]
fn a_computed_nan_is_written_as_the_one_nan() {
    let zero_over_zero =
        r#"{"fn":"potential","in":{"arcs":[-1e308,1e308],"steps":[0,0],"progress":9e307}}"#;
    let case: Value = serde_json::from_str(zero_over_zero).unwrap();
    assert_eq!(agreed(case, "remaining"), "0x7ff8000000000000");
    assert_eq!(
        agreed(json!({ "fn": "bound", "in": { "dense": "-inf" } }), "bounded"),
        "0x7ff8000000000000"
    );
    for (path, bytes) in Folder::checkout().files("golden").0 {
        let text = String::from_utf8(bytes).unwrap();
        let doubles =
            text.split("\"0x").skip(1).map(|rest| u64::from_str_radix(&rest[..16], 16).unwrap());
        assert!(
            doubles.filter(|&bits| f64::from_bits(bits).is_nan()).all(|bits| bits == 0x7ff8 << 48),
            "{path}"
        );
    }
}

#[test]
fn a_decimal_is_read_to_the_nearest_double() {
    let case = r#"{"fn":"min","in":{"a":1.5777777777770001,"b":2}}"#;
    Folder::empty().pipe(case, "eval --bits").exits(0).says(&["0x3ff93e93e93e863b"]);
}

#[test]
fn nan_and_infinities_survive_a_save() {
    let folder = Folder::empty();
    folder.pipe(r#"{"fn":"clamp","in":{"x":"nan","lo":"-inf","hi":"inf"}}"#, "pin").exits(0);
    let saved = folder.files("fieldproof-saved").0.pop_first().unwrap().1;
    let expected = r#"{"fn":"clamp","in":{"x":"0x7ff8000000000000","lo":"0xfff0000000000000","hi":"0x7ff0000000000000"},"out":{"value":"0x7ff8000000000000"}}"#;
    assert_eq!(saved.trim_ascii_end(), expected.as_bytes());
    folder.pipe(saved, "check --file -").exits(0).says(&["1 passed"]);
}

#[test]
fn each_default_has_the_same_bits_in_lean_and_rust() {
    let oracle = Oracle(lean().model().unwrap());
    let defaults = [
        ("shield", shield::defaults().to_wire()),
        ("residual", residual::defaults().to_wire()),
        ("shaping", shaping::defaults().to_wire()),
        ("reward", reward::defaults().to_wire()),
    ];
    for (model, rust) in defaults {
        let case = Line::parse(registry(), &format!(r#"{{"fn":"{model}_params","in":{{}}}}"#))
            .unwrap()
            .case;
        let Answer::Output(lean) = oracle.answer(&case).unwrap() else {
            panic!("{model} refuses its defaults")
        };
        assert_eq!(
            lean.into_iter().map(hex).collect::<Vec<_>>(),
            rust.into_iter().map(hex).collect::<Vec<_>>()
        );
    }
}

#[test]
fn multiply_and_add_are_not_fused() {
    // The slope is 0.1, so this is 0.1 * 10 - 1. Fused, it is 5.6e-17.
    let case =
        json!({ "fn": "potential", "in": { "arcs": [0, 20], "steps": [-1, 1], "progress": 10 } });
    assert_eq!(agreed(case, "remaining"), hex(0.0));
    assert_ne!(0.1_f64.mul_add(10.0, -1.0), 0.0);
}

/// `ports.rs` shows that a port with a compensated sum is caught.
#[test]
fn a_sum_is_not_compensated() {
    let step = json!({ "terms": [2.5392, 0.4608, -3.0, 0, 0, 0, 0, 0, 0, 0], "events": 0, "intervened": false, "shaping": 0 });
    assert_eq!(agreed(json!({ "fn": "reward", "in": step }), "reward"), hex(0.0));
}

/// `hunt.rs` shows that the replies do not leak.
#[test]
fn new_threads_can_call_lean() {
    for _ in 0..2 {
        let call = || agreed(json!({ "fn": "fence", "in": { "half_width": 3 } }), "distance");
        for thread in [(); 8].map(|()| thread::spawn(call)) {
            assert_eq!(thread.join().unwrap(), hex(1.9000000000000001));
        }
    }
}
