//! The shadow: Lean computes each checked call of a drive again.

use std::collections::BTreeSet;
use std::path::Path;

use fieldproof::checked::residual::Command;
use fieldproof::checked::{chain, guard};
use fieldproof::checks::{Local, registry};
use fieldproof::fleet::{Call, Observer, Params, Proposal};
use fieldproof::harness::Oracle;
use fieldproof::harness::shadow::Shadow;
use fieldproof::shadow::Shadowed;
use heck::ToSnakeCase;
use serde_json::json;

use crate::common::{Folder, ROOT, Ran, lean};
use crate::run::small_farm;

/// The variants of `Call`, from its source, so that a new one cannot be forgotten here.
fn kinds_of_call() -> BTreeSet<String> {
    let source =
        std::fs::read_to_string(Path::new(ROOT).join("impl/onboard/src/observer.rs")).unwrap();
    let body = source
        .lines()
        .skip_while(|line| !line.starts_with("pub enum Call"))
        .take_while(|line| *line != "}");
    let words = body.filter_map(|line| line.strip_prefix("    ")?.split([' ', '(']).next());
    let variants = words.filter(|word| word.starts_with(char::is_uppercase));
    variants
        .map(|name| if name == "Clip" { "actuator_clip".into() } else { name.to_snake_case() })
        .collect()
}

#[test]
fn each_kind_of_call_is_compared_on_each_step() {
    let folder = Folder::empty();
    small_farm(&folder);
    let report = folder.run("run --map farm.geojson --shadow --json").exits(0).json();
    let calls = report["shadow_functions"].as_object().unwrap();
    let mut expected = kinds_of_call();
    // A residual policy gives neither chunks nor whole actions.
    assert!(expected.remove("chunk") && expected.remove("to_command"));
    for name in expected.iter().filter(|name| *name != "automaton") {
        assert_eq!(calls.get(name), Some(&report["steps"]), "{name}");
    }
    expected.extend(["plan", "check_plan", "envelope", "cost_to_go"].map(String::from));
    assert_eq!(calls.keys().cloned().collect::<BTreeSet<_>>(), expected);
    assert_eq!(
        report["shadow_calls"],
        calls.values().filter_map(|count| count.as_u64()).sum::<u64>()
    );
    assert_eq!(report["digest"], folder.run("run --map farm.geojson --json").json()["digest"]);
}

#[test]
fn lean_agrees_on_each_verdict_of_a_chunk() {
    let folder = Folder::empty();
    small_farm(&folder);
    let report =
        folder.run("run 007 --map farm.geojson --policy weave --shadow --json").exits(0).json();
    let (steps, chunks) = (report["steps"].as_u64().unwrap(), &report["missions"][0]["chunks"]);
    assert_eq!(report["shadow_functions"]["chunk"], 2 * steps);
    assert!((steps + 1..2 * steps).contains(&chunks["accepted"].as_u64().unwrap()), "{chunks}");
}

#[test]
fn lean_agrees_on_other_parameters_a_hostile_policy_and_a_fault() {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write(
        "own.toml",
        "shield.max_speed = 3.5\nresidual.speed_range = 0.5\nlaunch_hold.max_steps = 9\n\
         gear.hold_steps = 12\nshaping.discount = 0.99\nreward.max_progress = 0.2",
    );
    let options = "--params own.toml --policy hostile --noise --fault nan-pose@40 --shadow --json";
    let report = folder.run(&format!("run 007 --map farm.geojson {options}")).exits(1).json();
    assert_eq!(report["divergences"], json!([]));
    assert!(
        report["missions"][0]["refused_rewards"].as_u64() > Some(0),
        "refusals are compared too"
    );
}

#[test]
fn a_changed_model_turns_the_drive_red_and_leaves_a_case() {
    let checkout = Folder::checkout();
    small_farm(&checkout);
    checkout.edit("spec/Fieldproof/Shield.lean", "maxSpeed := 6.0", "maxSpeed := 2.0");
    let report = checkout.run("run 007 --map farm.geojson --shadow --json").exits(1).json();
    assert_eq!(report["missions"][0]["success"], true);
    let divergences = report["divergences"].as_array().unwrap();
    let shield = divergences.iter().find(|found| found["fn"] == "shield").unwrap();
    assert_eq!((&shield["mission"], &shield["step"]), (&json!(0), &shield["first_case"]));
    checkout.run("check shield").exits(1).says(&[shield["file"].as_str().unwrap()]);
    let chain = divergences.iter().find(|found| found["fn"] == "chain").unwrap();
    checkout.run("check chain").exits(1).says(&[chain["file"].as_str().unwrap()]);
}

#[test]
fn a_wrong_result_is_caught_though_the_mirror_is_right() {
    let params = Params::default();
    let oracle = Oracle(lean().model().unwrap());
    let (mut observer, input) =
        (Shadowed::new(oracle, &params, 7), Command { curvature: 0.1, speed: 2.0 });
    for number in 1..=600 {
        let speed = if number % 300 == 0 { input.speed.next_up() } else { input.speed };
        observer.call(Call::Clip { input, output: Command { speed, ..input } });
    }
    let compared = observer.finish().unwrap();
    let [found] = &compared.divergences[..] else { panic!("{compared:?}") };
    assert_eq!(found.divergence.title(), "actuator_clip: rounding in speed (1 ULP)");
    assert_eq!((found.run, found.divergence.first_case, found.divergence.count), (7, 300, 2));
}

#[test]
fn each_call_of_the_chain_is_compared_under_its_own_contract() {
    let params = Params::default();
    let oracle = Oracle(lean().model().unwrap());
    let (mut observer, default) = (Shadowed::new(oracle, &params, 0), chain::defaults());
    let guard = guard::check(guard::Params { top_speed: 9.0, ..*default.guard }).unwrap();
    let (own, state) = (chain::Params { guard, ..default }, chain::State::default());
    let path = chain::Path {
        base: Command::default(),
        cross_track: 0.0,
        half_width_left: 3.0,
        half_width_right: 3.0,
        direction: 1.0,
        speed_cap: 5.0,
    };
    let input = chain::Input {
        request: chain::Request {
            proposal: Proposal::Stop,
            cap: 0.0,
            path,
            obstacle_distance: 9.0,
        },
        reading: state.last,
        gear: None,
        scan_age: 0.0,
        scan: Default::default(),
        map: Default::default(),
    };
    // The monitor of a first step holds the top speed. Only the last call names the wrong contract.
    for (named, used) in [(default, default), (own, own), (default, default), (own, default)] {
        let output = chain::step(&used, &state, &input);
        observer.call(Call::Chain {
            params: &named,
            state: &state,
            input: &input,
            output: &output,
        });
    }
    let compared = observer.finish().unwrap();
    let [found] = &compared.divergences[..] else { panic!("{compared:?}") };
    assert_eq!((found.divergence.first_case, found.divergence.count), (4, 1));
}

#[test]
fn a_shadow_that_cannot_check_does_not_pass() {
    let oracle = Oracle(lean().model().unwrap());
    // No such function, no parameters for it, and an argument too few.
    for name in ["unheard_of", "fence", "min"] {
        let mut shadow = Shadow::<Local>::new(registry(), oracle, &[], 0);
        shadow.call(name, &[&1.0], &[&1.0]);
        assert!(shadow.finish().is_err(), "{name}");
    }
    let folder = Folder::empty();
    small_farm(&folder);
    let mut command = folder.command("run --map farm.geojson --shadow");
    Ran::of(command.env("FIELDPROOF_LEAN", folder.path("nowhere")), "").exits(2).says(&["nowhere"]);
}
