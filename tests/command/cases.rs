//! Cases as people write them, and as they get them wrong.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::Folder;

const CASE: &str = r#"{"fn":"stop_cap","in":{"room":4}}"#;
const ANSWER: &str = "{\"out\":{\"speed\":2.1612496949731397}}\n";

#[test]
fn each_bad_line_gets_a_message_and_keeps_its_place() {
    let lines = [
        r#"{"fn":"stop_cap","in":{"room":4}"#,
        r#"{"fn":"stop","in":{}}"#,
        r#"{"fn":"stop_cap","in":{}}"#,
        r#"{"fn":"stop_cap","in":{"room":4,"params":{"latency":-1}}}"#,
        "",
        r#"{"fn":"stop_cap","in":{"room":4,"params":{"latncy":1}}}"#,
        r#"{"fn":"stop_cap","in":{"room":4,"room":5}}"#,
        r#"{"fn":"stop_cap","in":{"room":null}}"#,
        r#"{"fn":"stop_cap","in":{"room":"4,5"}}"#,
        r#"{"fn":"stop_cap","in":{"room":"0x4010"}}"#,
        r#"{"fn":"stop_cap","in":{"room":1e999}}"#,
        r#"{"fn":"automaton","in":{"fields":-1,"phase":"idle","field":0,"events":[]}}"#,
        r#"{"fn":"automaton","in":{"fields":1,"phase":"idle","field":0,"events":["start","crash"]}}"#,
        r#"{"fn":"reward","in":{"terms":[1],"events":0,"intervened":false,"shaping":0}}"#,
        "[]",
        CASE,
    ];
    for arguments in ["eval", "eval --lean"] {
        let ran = Folder::empty().pipe(lines.join("\n"), arguments).exits(2);
        assert_eq!(ran.out.lines().count(), lines.len() - 1);
        assert!(ran.out.ends_with(ANSWER));
        let messages: Vec<&str> =
            ran.err.lines().filter(|line| line.starts_with("error")).collect();
        insta::with_settings!({ filters => vec![("there are min, .*", "there are [the names]")] }, {
            insta::allow_duplicates!(insta::assert_snapshot!("bad_lines", messages.join("\n")));
        });
    }
}

#[test]
fn other_spellings_of_a_case_give_the_same_answer() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CASE}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        format!("\u{feff}\r\n{CASE}\r\n  \r\n").into_bytes(),
        utf16,
        br#" { "id": 7, "in": { "room": "0X4010000000000000", "params": {} }, "fn": "STOP_CAP" } "#
            .to_vec(),
        br#"{"fn":"stop_cap","in":{"room":"4.0","params":{"latency":5e-1}}}"#.to_vec(),
    ];
    for spelling in spellings {
        assert_eq!(Folder::empty().pipe(spelling, "eval").exits(0).out, ANSWER);
    }
}

#[test]
fn input_that_is_not_text_or_has_no_end_is_refused() {
    let folder = Folder::empty();
    folder
        .pipe([b"\n{\"fn\":\"\xff\"}\n", CASE.as_bytes()].concat(), "eval")
        .exits(2)
        .says(&["line 2", "UTF-8", ANSWER]);
    folder.pipe(CASE.replace('4', "-Infinity"), "eval").exits(2).says(&["in quotes"]);
    folder.pipe("[".repeat(1_000_000), "eval").exits(2).says(&["line 1"]);
    folder.shell("fieldproof eval < /dev/zero").exits(2).says(&["longer than 64 MiB"]);
}

#[test]
fn a_reply_comes_before_the_next_case() {
    let folder = Folder::empty();
    let mut child =
        folder.command("eval").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut reply) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "{CASE}\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut reply).unwrap();
    assert_eq!(reply, ANSWER);
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_long_path_does_not_overflow_the_stack_of_the_model() {
    let arcs: Vec<u32> = (0..200_000).collect();
    let case = serde_json::json!({ "fn": "envelope", "in": { "arcs": arcs, "limits": vec![5; arcs.len()] } }).to_string();
    let folder = Folder::empty();
    assert_eq!(
        folder.pipe(&case, "eval --lean").exits(0).out,
        folder.pipe(&case, "eval").exits(0).out
    );
}

#[test]
fn the_worked_examples_have_their_figures() {
    let shield = |speed, base_speed, cross_track, obstacle| {
        let case = serde_json::json!({ "fn": "shield", "in": {
            "curvature": 0, "speed": speed, "base_curvature": 0, "base_speed": base_speed, "cross_track": cross_track,
            "half_width_left": 3, "half_width_right": 3, "direction": 1, "speed_cap": 5, "obstacle_distance": obstacle,
        }});
        Folder::empty().pipe(case.to_string(), "eval --lean --bits").exits(0).json()["out"].take()
    };
    assert_eq!(shield(7, 4, 2.5, 10)["violated"], 60);
    assert_eq!(shield(-1, -1, 0.0, 1)["speed"], "0x8000000000000000");
}

#[test]
fn a_line_of_a_later_format_is_refused_by_its_version() {
    let folder = Folder::empty();
    let with = |format: &str| CASE.replace("}}", &format!("}},\"format\":{format}}}"));
    assert_eq!(folder.pipe(with("1"), "eval").exits(0).out, ANSWER);
    for line in [with("2"), r#"{"fn":"new","arguments":[4],"format":2}"#.into()] {
        for arguments in ["eval", "check --file -", "pin"] {
            folder.pipe(&line, arguments).exits(2).says(&["1: this version reads format 1, not 2"]);
        }
    }
    folder.write("port.sh", r#"sed 's/.*/{"format":2,"unsupported":true}/'"#);
    folder.run("check min --against 'sh port.sh'").exits(1).says(&["reads format 1, not 2"]);
}

#[test]
fn what_is_nearly_a_file_of_cases_gets_a_hint() {
    let keys: String = (0..1_001).map(|key| format!(",\"{key}\":0")).collect();
    for (text, message) in [
        (format!("[{CASE},{CASE}]"), "with no list around them"),
        (CASE.replacen('{', "{\n", 1), "each object on one line"),
        (format!("{CASE}\r{CASE}\r"), "not with CR alone"),
        (CASE.replace("}}", &format!("}}{keys}}}")), "more than 1000 other keys"),
    ] {
        Folder::empty().pipe(text, "eval").exits(2).says(&[message]);
    }
}

#[test]
fn the_example_cases_are_replayed_whole() {
    let folder = Folder::empty();
    folder.copy(&["examples/cases.jsonl"]);
    folder.run("check --file examples/cases.jsonl").exits(0).says(&["5 passed, 0 failed"]);
    folder.run("check reward --file examples/cases.jsonl").exits(0).says(&["2 passed, 0 failed"]);
}

#[test]
fn a_file_is_replayed_as_it_is_read() {
    let folder = Folder::empty();
    let answered = CASE.replace("}}", &format!("}},{}", &ANSWER[1..]));
    // The port leaves a mark, and only then does the input end.
    folder.write("cases.jsonl", answered.repeat(5_000));
    folder.write("port.sh", "touch started; exec fieldproof eval");
    let wait = "for try in $(seq 600); do [ -e started ] && exit; sleep 0.1; done; echo late";
    folder
        .shell(&format!(
            "(cat cases.jsonl; {wait}) | fieldproof check --file - --against 'sh port.sh'"
        ))
        .exits(0)
        .says(&["5000 passed"]);
    folder
        .run("check --file cases.jsonl --against false")
        .exits(1)
        .says(&["4999 cases were not run"]);
}

#[test]
fn the_simplest_failed_case_is_shown_with_its_reason() {
    let line = |room, why| {
        format!(r#"{{"fn":"stop_cap","in":{{"room":{room}}},"out":{{"speed":-1}},"why":"{why}"}}"#)
    };
    let lines = [line(4.123456789, "long"), line(4.0, "at the barn"), line(5.123456789, "long")];
    let ran = Folder::empty().pipe(lines.join("\n"), "check --file -").exits(1);
    ran.says(&[":2: stop_cap", "3 cases", "why       at the barn", r#"{"room":4.0}"#]);
}
