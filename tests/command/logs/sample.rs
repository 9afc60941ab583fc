//! A short drive with all that a log can hold. It is also the stored sample of the format.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, LazyLock};

use fieldproof::checked::action::Normalised;
use fieldproof::checked::residual::Command;
use fieldproof::fleet::traffic::Scenario;
use fieldproof::fleet::{Chunk, ControlRequest, Course, Fault, Job, Params, Pilot, Slot, Stages};
use fieldproof::log::records::Record;
use fieldproof::log::{self, Log, Reader, Setting};
use fieldproof::map::frame::Frame;
use fieldproof::map::line::Station;
use fieldproof::map::{Map, Pose, synthetic};
use fieldproof::route::{Goal, Grip, Leg, Path};
use fieldproof::sim::params::ScanSource;
use fieldproof::sim::{Conditions, Gear, Measured, Object, Scan};
use serde_json::json;

use super::{changed, decisions, differences, records, replayed, sample, sample_path};
use crate::common::Folder;

pub const STEPS: u64 = 60;

static MAP: LazyLock<Map> =
    LazyLock::new(|| Map::build(synthetic::farm_of(1, 4), Params::default().turning()).unwrap());

/// A straight line of 1 m steps, backwards if these are negative.
fn course(from: Pose, step_m: f64, points: usize) -> Arc<Course> {
    let line = Station::new(from).arc(0.0, step_m).take(points).collect();
    let legs = [Leg { goal: Goal::Return, line, edges: Vec::new() }];
    let limits = Params::default().limits(Grip::Unknown);
    Arc::new(Course::along(Path::new(&MAP.land, &legs, &limits).unwrap()))
}

fn bin(at: Pose) -> Object {
    let bin =
        json!({"kind": "bin", "x": at.x, "y": at.y, "length_m": 1, "width_m": 1, "height_m": 1});
    serde_json::from_value(bin).unwrap()
}

/// Drives with noise among a script and rows, on two courses, with each kind of control request.
fn recorded_with(source: ScanSource, fault: Option<(Fault, u64)>) -> Vec<u8> {
    let (folder, home) = (Folder::empty(), MAP.home.pose);
    let mut params = Params::default();
    (params.vehicle.scan.source, params.vehicle.scan.beams) = (source, 90);
    params.contract.smallest_thing_m = 0.6;
    let setting = Setting::new(&params).in_frame(Frame::at(11.0, 50.0));
    let mut log = Log::create(&folder.path("log"), &setting).unwrap();
    let mut job = Job { seed: 3, fault, ..Job::new(course(home, 1.0, 30)) };
    let walker = json!({"objects": [{"script": "walk", "along_m": 14, "trigger_m": 30}]});
    let scenario: Scenario = serde_json::from_value(walker).unwrap();
    (job.scenario, job.conditions) = (scenario.lay(&job.course).ok(), Conditions::WET.noisy(5));
    assert!(job.scenario.is_some());
    log.start_job(&job);
    let mut drive = Slot::new(&MAP.land, &params).unwrap().start(job, &mut log).unwrap();
    for step in 1..=STEPS {
        let (pose, own) = (drive.vehicle().report().pose, drive.default_chunk());
        let mut wild = own.clone();
        wild.stations[1].offset_m = f64::NAN;
        let chunks = [Chunk { deadline_s: 0.0, ..own.clone() }, wild, own];
        match step {
            8 | 9 => (6..9).for_each(|distance_m| {
                drive.set_objects(&[bin(pose.advance(-0.3, distance_m.into()))]).unwrap();
            }),
            30 => drive.follow(course(pose, -1.0, 8), &mut log),
            31 => log.event(drive.time_s(), &json!({"event": "backing_off", "way_m": 7})),
            55 => drive.set_objects(&[bin(pose)]).unwrap(),
            _ => {}
        }
        let request = match step {
            12..15 => ControlRequest::chunks(&chunks),
            15 => ControlRequest::residual(Normalised { curvature: f64::NAN, speed: -0.0 }, 0.5),
            16 => ControlRequest::command(Command { curvature: -0.0, speed: f64::INFINITY }),
            17 => ControlRequest { cap_mps: 0.25, ..ControlRequest::FOLLOW },
            20..30 => ControlRequest::STOP,
            _ => ControlRequest::FOLLOW,
        };
        drive.step_with(&request, &mut log);
    }
    log.finish().unwrap();
    fs::read(folder.path("log")).unwrap()
}

fn recorded() -> Vec<u8> {
    recorded_with(ScanSource::Planar, None)
}

#[test]
#[ignore = "writes the sample anew, for a new format or after a change of the chain"]
fn write_the_sample() {
    fs::write(sample_path(), recorded()).unwrap();
}

#[test]
fn a_drive_and_the_stored_sample_replay_with_each_kind_of_record() {
    for bytes in [recorded(), sample()] {
        let report = replayed(&bytes);
        assert!(report.ok && !report.cut_off, "{report:?}");
        assert_eq!((report.missions, report.decisions), (1, STEPS));
        let event = |record| if let Record::Event(it) = record { Some(it.json) } else { None };
        let events: String = records(&bytes).into_iter().filter_map(event).collect();
        assert!(events.contains("backing_off") && events.contains("contact_began"), "{events}");

        let outcomes: Vec<_> = decisions(&bytes).into_iter().map(|it| it.outcome).collect();
        let verdicts: Vec<_> = outcomes[12].verdicts.iter().map(|it| &it.verdict).collect();
        assert_eq!(verdicts, ["late", "refused", "drives"]);
        let refusal = outcomes[12].verdicts[1].refusal.as_ref().unwrap();
        assert!(refusal.rule == "finite" && refusal.index == 1 && refusal.value.is_nan());
        assert!(outcomes.iter().any(|it| it.shift.as_deref() == Some("reverse")));
        assert!(outcomes.iter().any(|it| it.obstacle_distance_m.is_finite()));
    }
}

#[test]
fn logged_requests_and_objects_drive_a_slot_to_the_same_states() {
    let again = |bytes: &[u8]| log::drive_again(Reader::new(bytes).unwrap(), &MAP.land);
    for (source, fault) in [
        (ScanSource::Planar, None),
        (ScanSource::Planar, Some((Fault::StaleScan, 10))),
        (ScanSource::Planar, Some((Fault::SilentController, 10))),
        (ScanSource::Sweep, None),
    ] {
        let report = again(&recorded_with(source, fault));
        assert!(report.ok && report.states == STEPS, "{report:?}");
    }
    let moved = changed(&recorded(), ("state", 19), |state: &mut records::State| {
        state.vehicle.x = state.vehicle.x.next_up();
    });
    let report = again(&moved);
    assert_eq!((differences(&report), report.unchecked), (vec![(20, "vehicle.x")], STEPS - 20));
    assert!(!report.ok);
}

#[test]
fn lean_checks_each_call_of_a_replay() {
    let report = Folder::empty().run(&format!("replay {} --lean --json", sample_path()));
    let report = report.exits(0).json();
    let calls = report["lean_functions"].as_object().unwrap();
    let names: BTreeSet<_> = calls.keys().map(String::as_str).collect();
    let chain = ["residual", "shield_curvature", "launch_hold", "shield", "gear", "actuator_clip"];
    assert_eq!(names, chain.into_iter().chain(["chunk", "chain"]).collect());
    assert_eq!((&calls["shield"], &calls["chunk"]), (&json!(STEPS), &json!(6)));
}

#[test]
fn a_pilot_alone_keeps_each_bit_on_any_clock_and_any_scan() {
    let (folder, params, pose) = (Folder::empty(), Params::default(), MAP.home.pose);
    let odd = [-0.0, f64::from_bits(0xfff8_0000_dead_beef), f64::NEG_INFINITY, 5e-324, 7.0];
    let measured = |speed_mps| Measured { pose, speed_mps, curvature: -0.0, gear: Gear::Reverse };
    let mut log = Log::create(&folder.path("log"), &Setting::new(&params)).unwrap();
    let line = course(pose, 1.0, 5000);
    let mut pilot = Pilot::new(&params, Stages::Shielded, line, measured(0.0), &mut log);
    let times_s = [1.8e9, 1.8e9 - 5.0, f64::NAN, f64::INFINITY, -1.0];
    for (step, time_s) in times_s.into_iter().enumerate() {
        if step == 3 {
            log.join(&pilot);
        }
        pilot.see(measured(odd[step]));
        pilot.decide(time_s, &Scan::new(&odd[..step], 30.0), &ControlRequest::FOLLOW, &mut log);
    }
    log.flush().unwrap();
    let unfinished = replayed(&fs::read(folder.path("log")).unwrap());
    assert!(unfinished.ok && unfinished.cut_off && unfinished.decisions == 5, "{unfinished:?}");
    drop(log);

    let bytes = fs::read(folder.path("log")).unwrap();
    let report = replayed(&bytes);
    assert!(report.ok && report.interrupted && report.missions == 2, "{report:?}");
    let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let (speeds, times): (Vec<_>, Vec<_>) =
        decisions(&bytes).iter().map(|it| (it.measured.speed_mps, it.time_s)).unzip();
    assert_eq!([bits(&speeds), bits(&times)], [bits(&odd), bits(&times_s)]);
    let scan = |record| if let Record::Scan(ranges) = record { Some(bits(&ranges)) } else { None };
    assert!(records(&bytes).into_iter().filter_map(scan).eq((0..5).map(|n| bits(&odd[..n]))));
    let messages = mcap::MessageStream::new(&bytes).unwrap().map(|it| it.unwrap().log_time);
    assert!([1_800_000_000_000_000_000].into_iter().chain(messages).is_sorted());
    folder.run("replay log --drive").exits(2).says(&["names no farm", "--map"]);
}
