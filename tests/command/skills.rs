//! Skills from scripts, and from a planner that talks.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Folder, Ran};
use crate::run::small_farm;

fn events(ran: &Ran) -> Vec<Value> {
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn named(ran: &Ran, name: &str) -> Vec<Value> {
    events(ran).into_iter().filter(|event| event["event"] == name).collect()
}

fn results(ran: &Ran) -> Vec<Value> {
    named(ran, "skill_ended").iter().map(|ended| ended["result"].clone()).collect()
}

fn with_examples() -> Folder {
    let folder = Folder::empty();
    folder.copy(&["examples/skills"]);
    folder
}

/// Runs the command that an example's own comment gives.
fn example(folder: &Folder, name: &str, more: &str) -> Ran {
    let script = folder.read(&format!("examples/skills/{name}.jsonl"));
    let command = script.lines().find_map(|line| line.strip_prefix("#   fieldproof ")).unwrap();
    folder.run(&format!("{command} {more}")).exits(0)
}

fn on_small_farm(lines: impl AsRef<[u8]>, more: &str) -> Ran {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.pipe(lines, &format!("skills --map farm.geojson {more}"))
}

#[test]
fn a_blocked_skill_is_done_after_a_wait_and_a_continue() {
    let ran = example(&with_examples(), "wait", "");
    assert_eq!(results(&ran), ["blocked", "done", "done"]);
    let found = &named(&ran, "blocked")[0]["counterexample"];
    assert_eq!((&found["rules"], &found["hold_s"]), (&json!(["obstacle"]), &json!(10.0)));
    assert_eq!(named(&ran, "object_seen")[0]["name"], "van");
}

#[test]
fn a_blocked_vehicle_backs_off_and_finishes_on_a_new_route() {
    let folder = with_examples();
    let ran = example(
        &folder,
        "reroute",
        "--noise --shadow --log a.mcap --trace a.csv --svg a.svg --threads 1",
    );
    assert_eq!(results(&ran), ["blocked", "done"]);
    let back_off_m = named(&ran, "skill_ended")[1]["route"]["back_off_m"].as_f64().unwrap();
    assert!((1.0..=8.0).contains(&back_off_m), "{back_off_m}");
    let trace = folder.read("a.csv");
    let speeds = trace.lines().skip(1).map(|row| row.split(',').nth(5).unwrap().parse().unwrap());
    let speeds: Vec<f64> = speeds.collect();
    let reversed_m: f64 = speeds.iter().map(|speed| 0.1 * (-speed).max(0.0)).sum();
    assert!((reversed_m - back_off_m).abs() < 0.5 && speeds[speeds.len() - 1].abs() < 0.1);
    assert!(folder.read("a.svg").contains("Shield: obstacle"));

    let shadow = &named(&ran, "shadow")[0];
    assert!(shadow["shadow_calls"].as_u64().unwrap() > 10 * speeds.len() as u64);
    assert_eq!(
        folder.run("replay a.mcap --drive --json").exits(0).json()["decisions"],
        speeds.len()
    );
    example(&folder, "reroute", "--noise --log b.mcap --threads 2");
    assert!(folder.files("").0["a.mcap"] == folder.files("").0["b.mcap"]);
}

#[test]
fn the_example_planner_gets_round_a_bin() {
    let planner = "python3 examples/skills/planner.py F01 -- --scenario examples/skills/bin.json";
    with_examples().shell(planner).exits(0).says(&[
        "continue: blocked",
        "scout: done",
        "return_home: done",
    ]);
}

#[test]
fn invalid_lines_are_refused_and_the_world_goes_on() {
    let cases = [
        ("go to the field", "one JSON object"),
        ("[]", "one JSON object"),
        ("{}", "nothing"),
        (r#"{"skill":"fly"}"#, "fly"),
        (r#"{"skill":7}"#, "expected a name"),
        (r#"{"skill":"goto"}"#, "place"),
        (r#"{"skill":"goto","place":"F99"}"#, "no field"),
        (r#"{"skill":"goto","place":"007","speed_cap":1}"#, "speed_cap"),
        (r#"{"skill":"wait","seconds":-1}"#, "seconds"),
        (r#"{"skill":"wait","seconds":"soon"}"#, "soon"),
        (r#"{"skill":"continue"}"#, "no skill"),
        (r#"{"object":[]}"#, "unknown key"),
        (r#"{"objects":[{"kind":"bin","x":"left","y":0}]}"#, "[0].x"),
        (r#"{"objects":[{"kind":"bin","x":0,"y":0,"width_m":-1}]}"#, "width_m"),
        (r#"{"plan":[{"field":"007","entry":99,"direction":"cw"}]}"#, "entry 99"),
        (r#"{"steps":1,"Steps":2}"#, "twice"),
        (r#"{"steps":1e99}"#, "steps"),
        (r#"{"until":"noon"}"#, "noon"),
    ];
    let mut lines = cases.map(|(line, _)| line).join("\n").into_bytes();
    lines.extend(b"\n\xff\xfe\n{\"skill\":\"wait\",\"seconds\":1}");
    let ended = named(&on_small_farm(lines, "").exits(0), "skill_ended");
    let causes = cases.iter().map(|(_, cause)| *cause).chain(["line 19: the line is not UTF-8"]);
    for (ended, cause) in ended.iter().zip(causes) {
        assert_eq!((&ended["result"], &ended["t"]), (&json!("refused_request"), &json!(0.0)));
        assert!(ended["cause"].as_str().unwrap().contains(cause), "{ended}");
    }
    assert_eq!((&ended[19]["result"], &ended[19]["t"]), (&json!("done"), &json!(1.0)));
}

#[test]
fn a_script_as_people_save_it_gives_the_same_events() {
    let clean =
        on_small_farm("{\"skill\":\"goto\",\"place\":\"007\"}\n{\"skill\":\"return_home\"}\n", "");
    assert_eq!(results(&clean), ["done", "done"]);
    let typed = "\u{feff}// Out and back\r\n\r\n {\"Skill\": \"GoTo\", \"Field\": \"007\", \"comment\": 1} \r\n{\"skill\":\"Return home\"}";
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [Vec::from(typed), utf16, typed.replace("\r\n", "\r").into()] {
        assert_eq!(on_small_farm(saved, "").out, clean.out);
    }
}

#[test]
fn a_file_with_a_line_that_is_no_request_is_bad_input() {
    let folder = Folder::empty();
    small_farm(&folder);
    let long = format!("{{\"objects\":[{}0]}}", "0,".repeat(2 << 20));
    for (text, cause) in [
        ("\n", "own.jsonl is empty"),
        (
            "{\"skill\":\"stop\"}\n{\"skill\":\"ret",
            "own.jsonl, line 2: a request is one JSON object",
        ),
        ("{\"format\":2}", "own.jsonl, line 1: this version reads format 1, not 2"),
        (&long, "own.jsonl, line 1: the line is longer than 4 MiB"),
    ] {
        folder.write("own.jsonl", text);
        let ran = folder.run("skills own.jsonl --map farm.geojson").exits(2);
        assert!(ran.err.contains(&format!("error: {cause}")), "{}", ran.err);
    }
}

#[test]
fn a_contact_is_a_finding() {
    let lines = r#"{"skill":"goto","place":"007","steps":5}
                   {"objects":[{"kind":"shed","x":0,"y":0,"length_m":100,"width_m":100,"height_m":3}]}"#;
    let ran = on_small_farm(lines, "--start 0,0,0").exits(1);
    assert_eq!(results(&ran), ["failed"]);
    ran.says(&["contact with shed"]);
    let idle =
        on_small_farm(r#"{"objects":[{"Kind":" cow ","X":1,"Y":0}],"steps":2}"#, "--start 0,0,0")
            .exits(1);
    assert_eq!(named(&idle, "contact")[0]["class"], "rest");
}

#[test]
fn a_refused_skill_moves_no_object_and_a_standing_vehicle_gives_verdicts() {
    let lines = r#"{"objects":[{"kind":"bin","x":500,"y":500}]}
                   {"objects":[],"skill":"goto","place":"F99"}
                   {"chunks":[{"stations":[]}],"observe":true}"#;
    let ran = on_small_farm(lines, "").exits(0);
    assert_eq!(named(&ran, "observation")[0]["objects"][0]["kind"], "bin");
    assert_eq!(named(&ran, "verdicts")[0]["verdicts"][0]["rule"], "count");
}

#[test]
fn a_scenario_waits_for_a_route_and_unsafe_parameters_are_named() {
    let folder = with_examples();
    folder.write("slow.toml", "[driver]\nlink_delay_s = 0.1");
    small_farm(&folder);
    let lines = "{\"skill\":\"return_home\"}\n{\"skill\":\"scout\",\"field\":\"007\"}";
    let options = "--map farm.geojson --scenario examples/skills/bin.json --params slow.toml";
    let ran =
        folder.pipe(lines, &format!("skills {options}")).says(&["no longer apply", "object_seen"]);
    assert_eq!(results(&ran)[0], "done");
}

#[test]
fn a_planner_that_stops_listening_leaves_a_log_that_says_so() {
    let folder = with_examples();
    let lines =
        r#"yes '{"skill":"wait","seconds":1}' | fieldproof skills --log a.mcap | head -n 9"#;
    folder.shell(lines).exits(0);
    assert_eq!(folder.run("replay a.mcap --json").exits(0).json()["interrupted"], true);
}

#[test]
fn a_planner_moves_rows_and_proposes_chunks_step_by_step() {
    let folder = Folder::empty();
    let mut command = folder.command("skills");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut requests = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    // The replies to a line, the last of which is its observation.
    let mut ask = |mut line: Value| {
        line["observe"] = true.into();
        writeln!(requests, "{line}").unwrap();
        let mut heard: Vec<Value> = Vec::new();
        while heard.last().is_none_or(|last| last["event"] != "observation") {
            heard.push(serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap());
        }
        heard
    };
    let seen = ask(json!({"skill": "goto", "place": "F01", "steps": 50})).remove(1);
    assert_eq!((&seen["t"], &seen["skill"]), (&json!(5.0), &json!("goto")));

    let mut late = seen["default_chunk"].clone();
    late["deadline_s"] = 4.9.into();
    let heard = ask(json!({"chunks": [late, {"stations": []}, seen["default_chunk"]]}));
    let verdicts =
        heard[0]["verdicts"].as_array().unwrap().iter().map(|verdict| &verdict["verdict"]);
    assert_eq!(verdicts.collect::<Vec<_>>(), ["late", "refused", "accepted"]);
    assert_eq!(heard[1]["t"], 5.1);

    let ahead = &heard[1]["corridor"][40];
    let bin = json!({"kind": "bin", "x": ahead["x"], "y": ahead["y"]});
    let heard = ask(json!({"objects": [bin], "until": "object_seen"}));
    assert_eq!((&heard[0]["event"], &heard[1]["skill"]), (&json!("object_seen"), &json!("goto")));
    assert_eq!(ask(json!({"until": ["shield_hold"]}))[0]["event"], "shield_hold");
    assert_eq!(ask(json!({"objects": [], "until": "skill_ended"}))[0]["result"], "done");
    drop(requests);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_sets_a_scenario_as_the_option_does() {
    let (folder, skill) = (with_examples(), r#""skill":"scout","field":"F01""#);
    let scenario = folder.read("examples/skills/bin.json").replace('\n', "");
    let by_option =
        folder.pipe(format!("{{{skill}}}"), "skills --scenario examples/skills/bin.json");
    let by_line = folder.pipe(format!(r#"{{"scenario":{scenario},{skill}}}"#), "skills");
    assert_eq!((results(&by_line), by_line.out), (vec![json!("blocked")], by_option.out));

    let crowd = vec![json!({"kind": "bin", "x": 500, "y": 0}); 20_000];
    let refused = format!("{{\"scenario\":{scenario},\"objects\":{}}}\n{{{skill}}}", json!(crowd));
    assert_eq!(results(&folder.pipe(refused, "skills")), ["refused_request", "done"]);
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    let lines = [
        r#"{"skill":"scout","field":"F01","speed_cap_mps":1,"speed_cap_mps":5}"#,
        r#"{"objects":[{"kind":"bin","x":1,"x":500,"y":0}]}"#,
        r#"{"scenario":{"objects":[{"along_m":30,"along_m":90}]}}"#,
    ];
    let ran = Folder::empty().pipe(lines.join("\n"), "skills");
    assert_eq!(results(&ran), ["refused_request"; 3]);
    assert_eq!(ran.out.matches("is given twice").count(), 3);
}
