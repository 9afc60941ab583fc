//! The parameter file, and what `verify` says of it.

use std::path::Path;

use fieldproof::drive::params;
use fieldproof::fleet::Params;
use fieldproof::hypotheses;
use fieldproof::map::{Map, synthetic};

use crate::common::{Folder, ROOT};
use crate::run::small_farm;

#[test]
fn printed_parameters_read_back_to_the_same_bits() {
    let printed = Folder::empty().run("params").exits(0).out;
    let bits = |params: &Params| format!("{params:?}");
    assert_eq!(bits(&params::parse("", &printed).unwrap()), bits(&Params::default()));
    let text = "shield = { min_speed = -0.0, latency = 0.30000000000000004, fence_margin = 1e-300 }\n\
                reward.variant = 'v1'\ntask.lost_m = 2\nvehicle.scan.beams = 720.0";
    let own = params::parse("", text).unwrap();
    assert_eq!((own.task.lost_m, own.vehicle.scan.beams), (Some(2.0), 720));
    assert_eq!((own.shield.min_speed.to_bits(), own.shield.latency), (1 << 63, 0.1 + 0.2));
    assert_eq!(bits(&params::parse("", &params::to_toml(&own)).unwrap()), bits(&own));
}

#[test]
fn parameter_files_from_windows_are_read() {
    let (folder, text) = (Folder::empty(), "\u{feff}# Größe\r\n[shield]\r\nmax_speed = 5\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        folder.write("own.toml", bytes);
        assert_eq!(params::read(&folder.path("own.toml")).unwrap().shield.max_speed, 5.0);
    }
}

#[test]
fn an_error_names_the_file_the_line_the_key_and_the_cause() {
    for (text, start) in [
        ("[shield]\nlatency = -1", "2: shield.latency must be finite and not negative"),
        (
            "[shield]\n\nlatancy = 1",
            "3: unknown key \"shield.latancy\"; [shield] has max_curvature",
        ),
        ("[vehicle.body]\nmass_kg = 1", "2: vehicle.body.mass_kg must be from 5 to"),
        (
            "pace.cusp_s = 1\nvehicle.drive.top_speed_mps = 3",
            "2: with this vehicle.drive.top_speed_mps, shield.max_speed",
        ),
        ("reward.variant = 'v3'", "1: reward.variant must be one of v1, bounded, residual"),
        ("\nvehicle.scan.source = 'lidar'", "2: vehicle.scan.source must be \"planar\" or"),
        ("gear.hold_steps = 1.5", "1: gear.hold_steps must be a whole number"),
        ("pace.cusp_s = nan", "1: pace.cusp_s must be a finite number, not nan"),
        ("pace.cusp_s = '2'", "1: pace.cusp_s must be a finite number"),
        ("\npace.cusp_s = 1,5", "2: \"pace.cusp_s = 1,5\" is not TOML"),
        ("pace.cusp_s = 1e308", "1: pace.cusp_s must be from 0 to 60, but is 1e308"),
        (
            "\ngear.hold_steps = 1e308",
            "2: gear.hold_steps must be a whole number from 0 to 4294967295, not 1e308",
        ),
        ("[vehicle.scan]\ncrops = true", "2: vehicle.scan.crops needs source = \"sweep\""),
        ("shield = 3", "1: shield must be a table"),
        ("newer = 1\nformat = 2", "2: this version reads format 1, not 2"),
    ] {
        let error = params::parse("own.toml", text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("own.toml:{start}")), "{error}");
    }
}

#[test]
fn an_empty_or_an_oversized_file_is_refused() {
    let folder = Folder::empty();
    let long = format!("a = [{}]", "1,".repeat(1 << 20));
    for (text, cause) in [(" \r\n", "own.toml is empty"), (&long, "own.toml is larger than 1 MiB")]
    {
        folder.write("own.toml", text);
        folder.run("params --params own.toml").exits(2).says(&[cause]);
    }
}

#[test]
fn each_hypothesis_holds_by_default_and_can_fail_alone() {
    let map = Map::build(synthetic::farm_of(1, 4), Params::default().turning()).unwrap();
    let judged = |text: &str| hypotheses::all(&params::parse_stored("", text).unwrap(), &map);
    let cases: [(&str, &[&str]); 15] = [
        ("", &[]),
        ("shield.latency = 0.05", &[]),
        ("vehicle.drive.braking_mps2 = 0.7\nvehicle.drive.lag_s = 1", &[]),
        ("vehicle.drive.braking_mps2 = 0.1", &["contract"]),
        ("vehicle.scan.beams = 90", &["contract"]),
        ("driver.link_delay_s = 0.075", &[]),
        ("driver.link_delay_s = 0.08", &["link"]),
        ("shield.vehicle_margin = 0.7", &["width"]),
        // The map is that of the default vehicle.
        ("vehicle.body.front_m = 4", &[]),
        ("shield.fence_margin = 2.5", &["clearances"]),
        ("gear.hold_steps = 9", &["gear"]),
        ("shaping.discount = 0.999", &["failures"]),
        ("reward.presence_cost = 0.3", &["crop"]),
        ("reward.max_progress = 10", &["progress"]),
        ("reward.max_checkpoints = 1", &["checkpoints"]),
    ];
    for (text, expected) in cases {
        let unmet: Vec<_> =
            judged(text).iter().filter(|one| !one.holds).map(|one| one.name).collect();
        assert_eq!(unmet, expected, "{text}");
    }
    let pinned = std::fs::read_to_string(Path::new(ROOT).join("golden/theorems.toml")).unwrap();
    for hypothesis in judged("") {
        assert!(cases.iter().any(|case| case.1.contains(&hypothesis.name)), "{}", hypothesis.name);
        for theorem in hypothesis.theorems {
            assert!(pinned.contains(&format!(".{theorem}\"]")), "{theorem} is not a theorem");
        }
    }
}

#[test]
fn verify_names_the_theorems_that_parameters_void_and_run_notes_them() {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("late.toml", "driver.link_delay_s = 0.1");
    let said = ["controller is alive", "watchdog_no_timeout"];
    let ran = folder.run("verify --params late.toml --map farm.geojson").exits(1).says(&said);
    assert_eq!(ran.failed_steps(), ["link"]);
    folder.run("run 007 --params late.toml --map farm.geojson").exits(0).says(&said);

    folder.write("weak.toml", "[vehicle.drive]\nbraking_mps2 = 0.1");
    let key = "weak.toml:2: vehicle.drive.braking_mps2";
    let ran = folder.run("verify --params weak.toml").exits(1).says(&[key, "never_hits_standing"]);
    assert_eq!(ran.failed_steps(), ["contract"]);
    for command in ["run", "plan", "traffic", "evaluate", "skills -"] {
        folder.run(&format!("{command} --params weak.toml")).exits(2).says(&[key]);
    }
    folder.run("params --params weak.toml").exits(0).says(&["braking_mps2 = 0.1"]);

    folder.write("ill.toml", "shield.latency = -1");
    let ran = folder.run("verify --params ill.toml").exits(1).says(&[
        "ill.toml:1",
        "shield_actuator",
        "clip_bounds",
    ]);
    assert!(ran.failed_steps() == ["parameters"] && !ran.out.contains("gear_liveness"));
    folder.run("run --params ill.toml").exits(2).says(&["ill.toml:1: shield.latency"]);
    folder.write("slip.toml", "shield.latancy = 1");
    folder.run("verify --params slip.toml").exits(2).says(&["unknown key"]);
}

#[test]
fn the_option_scan_overrides_the_source_of_the_file() {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("crops.toml", "[vehicle.scan]\nsource = 'Sweep'\ncrops = true");
    folder.run("run 007 --params crops.toml --map farm.geojson --scan planar").exits(0);
    // Only the sweep sees the crop, which holds a vehicle in the edge band.
    folder.run("run 007 --params crops.toml --map farm.geojson").exits(1);
    folder.run("run 007 --scan radar").exits(2).says(&["planar", "sweep"]);
}
