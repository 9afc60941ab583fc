//! What must hold for each declaration of the registry, and for the golden file that follows from it.

use std::collections::HashSet;
use std::fs::{self, File};

use fieldproof_cases::{Case, Function, Line, Style, Tally};
use fieldproof_checks::registry;
use fieldproof_harness::campaign::Block;
use fieldproof_harness::fuzz;
use fieldproof_harness::golden::read;
use serde::de::IgnoredAny;
use serde_json::Value;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../golden");

fn goldens(function: &Function) -> Vec<Line<'static>> {
    let file = File::open(format!("{GOLDEN}/{}.jsonl", function.name)).unwrap();
    read(registry(), function.name, file).unwrap().into_iter().map(|golden| golden.line).collect()
}

fn generated(function: &'static Function, blocks: std::ops::Range<u64>) -> Vec<Case<'static>> {
    blocks.flat_map(|number| Block::new(function, 1, number).cases()).collect()
}

#[test]
fn the_goldens_reach_each_branch_and_refusal_and_no_undeclared_one() {
    for function in registry().all() {
        let mut tally = Tally::default();
        for Line { case, .. } in goldens(function) {
            let _ = function.implementation.call(&case.params, &case.input, Some(&mut tally));
        }
        let hits = tally.hits(&function.branches, &function.refusals);
        assert!(hits.iter().all(|hit| hit.count > 0), "{}: {hits:#?}", function.name);
        assert_eq!(
            hits.len(),
            function.branches.len() + function.refusals.len(),
            "{}: {hits:#?}",
            function.name
        );
    }
}

#[test]
fn three_cases_in_four_use_the_default_parameters() {
    for function in registry().all() {
        let stored = goldens(function).into_iter().map(|line| line.case).collect();
        for cases in [stored, generated(function, 0..4), generated(function, 9_000..9_004)] {
            let usual = cases.iter().filter(|case| case.uses_defaults()).count();
            assert!(4 * usual >= 3 * cases.len(), "{}: {usual} of {}", function.name, cases.len());
        }
    }
}

#[test]
fn the_goldens_are_small_enough_to_review() {
    let bytes: u64 =
        fs::read_dir(GOLDEN).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 10_000_000, "{bytes} bytes");
}

#[test]
fn repeated_scenes_give_mostly_distinct_cases() {
    let cases = generated(registry().find("shield").unwrap(), 9_000..9_020);
    let distinct: HashSet<String> = cases.iter().map(|case| case.line(None)).collect();
    assert!(distinct.len() * 100 >= cases.len() * 90, "{} of {}", distinct.len(), cases.len());
}

#[test]
fn each_generated_case_reads_back_in_both_styles() {
    for case in registry().functions.iter().flat_map(|function| generated(function, 0..2)) {
        for style in [Style::Bits, Style::Decimal] {
            let text =
                format!(r#"{{"fn":"{}","in":{}}}"#, case.function.name, case.input_json(style));
            assert_eq!(Line::parse(registry(), &text).unwrap().case.line(None), case.line(None));
        }
    }
}

/// One golden line in fifty, of each function, with its doubles in each style.
fn some_lines() -> Vec<(Line<'static>, String)> {
    let lines =
        registry().functions.iter().flat_map(|function| goldens(function).into_iter().step_by(50));
    let spellings = lines.flat_map(|line| {
        let [hex, decimal] = [Style::Bits, Style::Decimal].map(|style| line.case.input_json(style));
        [line.text(), line.text().replace(&hex, &decimal)].map(|text| (line.clone(), text))
    });
    spellings.collect()
}

#[test]
fn the_order_of_keys_white_space_and_escapes_change_no_case() {
    for (line, text) in some_lines() {
        let mut sorted: Value = serde_json::from_str(&text).unwrap();
        sorted.sort_all_objects();
        let spaced = format!("{sorted:#}").replace('\n', "\t").replace("\":", "\" :");
        for other in [sorted.to_string(), spaced, text.replace("\"in\"", r#""\u0069n""#)] {
            assert_eq!(Line::parse(registry(), &other).unwrap().text(), line.text(), "{other}");
        }
    }
}

#[test]
fn a_damaged_line_is_called_broken_json_if_and_only_if_it_is() {
    let damage = ["", "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", "+", ".", "e", "\t", "é"];
    for (index, (_, text)) in some_lines().into_iter().enumerate() {
        let places = (0..text.len().min(400)).skip(index % 67).step_by(67);
        for (at, new) in places.flat_map(|at| damage.map(|new| (at, new))) {
            let damaged = format!("{}{new}{}", &text[..at], &text[at + index % 4 / 2..]);
            let is_json = serde_json::from_str::<IgnoredAny>(&damaged).is_ok();
            let cause = Line::parse(registry(), &damaged).err().unwrap_or_default();
            assert_eq!(cause.starts_with("the line is not a JSON"), !is_json, "{damaged}: {cause}");
            assert!(!cause.contains("malformed"), "{damaged}");
        }
    }
}

#[test]
fn a_number_is_read_as_its_nearest_double() {
    let long = ["9007199254740993".into(), "1".repeat(40), format!("0.{}5", "0".repeat(323))];
    let short =
        ["-0", "-0e0", "-1e-400", "0.1", "2.4703282292062328e-324", "1.7976931348623158e308"];
    for number in long.iter().map(String::as_str).chain(short) {
        let line =
            Line::parse(registry(), &format!(r#"{{"fn":"stop_cap","in":{{"room":{number}}}}}"#));
        let nearest: f64 = number.parse().unwrap();
        assert_eq!(line.unwrap().case.input[0].to_bits(), nearest.to_bits(), "{number}");
    }
}

#[test]
fn a_double_given_as_bits_takes_only_hex_digits() {
    for digit in '\0'..='\u{7f}' {
        let bits = Value::from(format!("0x4{digit}10000000000000"));
        let line =
            Line::parse(registry(), &format!(r#"{{"fn":"stop_cap","in":{{"room":{bits}}}}}"#));
        let expected = digit.to_digit(16).map(|value| 0x4010 << 48 | u64::from(value) << 56);
        assert_eq!(line.ok().map(|line| line.case.input[0].to_bits()), expected, "{digit:?}");
    }
}

#[test]
fn a_golden_encoded_as_a_fuzz_seed_decodes_to_the_same_case() {
    for name in ["shield", "residual", "shaping", "reward", "plan"] {
        let cases: Vec<Case> =
            goldens(registry().find(name).unwrap()).into_iter().map(|line| line.case).collect();
        let survives = |case: &&Case| {
            fuzz::decode(registry(), &fuzz::encode(registry(), case))
                .is_some_and(|back| back.line(None) == case.line(None))
        };
        // Large counts and long lists have no bytes.
        assert!(cases.iter().filter(survives).count() * 10 >= cases.len() * 9, "{name}");
    }
}

#[test]
fn each_boundary_generator_takes_any_input() {
    for function in registry().all() {
        for (index, line) in goldens(function).iter().enumerate().step_by(7) {
            for boundary in 1..=function.boundaries.len() {
                let mut bytes = fuzz::encode(registry(), &line.case);
                bytes[1] = boundary as u8;
                bytes.truncate(if index % 2 == 0 { usize::MAX } else { 7 + index % 40 });
                if let Some(case) = fuzz::decode(registry(), &bytes) {
                    assert_eq!(
                        function.input.span(&case.input),
                        Some(case.input.len()),
                        "{}",
                        function.name
                    );
                }
            }
        }
    }
}

#[test]
fn each_model_has_a_fuzz_target() {
    let manifest = fs::read_to_string(format!("{GOLDEN}/../fuzz/Cargo.toml")).unwrap();
    for model in registry().functions.iter().map(|function| function.model) {
        let path = format!("fuzz_targets/{}.rs", model.to_lowercase());
        let target = fs::read_to_string(format!("{GOLDEN}/../fuzz/{path}")).unwrap();
        assert!(manifest.contains(&path) && target.contains(&format!("{model:?}")), "{model}");
    }
}
