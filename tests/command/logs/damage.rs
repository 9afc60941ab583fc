//! Logs that were changed, cut or damaged.

use fieldproof::log::records::{Course, Decision, Header, Mission};
use fieldproof::log::{self, Reader};
use serde_json::json;

use super::sample::STEPS;
use super::{changed, differences, nth, replayed, rewritten, sample};
use crate::common::{Folder, ROOT};

#[test]
fn a_changed_record_shows_in_its_own_step_and_at_most_in_the_next() {
    type Edit = fn(&mut Decision);
    let edits: [(u64, Edit, &str); 8] = [
        (5, |it| it.outcome.command.speed = it.outcome.command.speed.next_up(), "command.speed"),
        (5, |it| it.measured.x += 3.0, "cross_track_m"),
        (5, |it| it.scan_age_s = 9.0, "obstacle_distance_m"),
        (5, |it| it.outcome.memory.gear_hold = 9, "memory.gear_hold"),
        (13, |it| it.wish.chunks[2].offset_m[3] = 50.0, "verdicts[2].refusal.rule"),
        (5, |it| it.wish.cap_mps = 0.125, "command.speed"),
        (
            5,
            |it| it.outcome.memory.guard.as_mut().unwrap().curvature = 0.1,
            "memory.guard.curvature",
        ),
        (25, |it| it.outcome.command.speed = -it.outcome.command.speed, "command.speed"),
    ];
    for (step, edit, field) in edits {
        let report = replayed(&changed(&sample(), ("decision", step as usize - 1), edit));
        let found = differences(&report);
        assert!(found.contains(&(step, field)), "{field}: {found:?}");
        assert!(found.iter().all(|it| (step..=step + 1).contains(&it.0)), "{found:?}");
        assert!(!report.ok && report.decisions == STEPS);
    }
}

#[test]
fn a_simulated_step_cannot_be_moved_in_time() {
    let moved = changed(&sample(), ("decision", 29), |it: &mut Decision| it.time_s = -5.0);
    let report = replayed(&moved);
    assert!(!report.ok && report.problems[0].contains("its time is -5.0 s"), "{report:?}");
}

#[test]
fn the_parameters_and_the_course_of_the_log_are_those_of_the_replay() {
    let slower = changed(&sample(), ("header", 0), |header: &mut Header| {
        header.params = "driver.creep_mps = 2".into();
    });
    let narrower = changed(&sample(), ("course", 0), |course: &mut Course| {
        course.half_width_left_m.fill(0.5);
    });
    assert!(differences(&replayed(&slower)).contains(&(1, "base.speed")));
    assert!(differences(&replayed(&narrower)).contains(&(1, "half_width_left_m")));
}

#[test]
fn the_command_names_the_place_and_both_values() {
    let folder = Folder::empty();
    let edit = |it: &mut Decision| it.outcome.command.speed = f64::NEG_INFINITY;
    folder.write("log", changed(&sample(), ("decision", 24), edit));
    let line = "mission 0, step 25: command.speed is -inf in the log, and 0.0 now";
    folder.run("replay log").exits(1).says(&[line, "FAILED: 60 decisions"]);
    let found = json!([{
        "mission": 0, "step": 25, "field": "command.speed", "recorded": "-inf", "recomputed": "0.0"
    }]);
    assert_eq!(folder.run("replay log --json").exits(1).json()["divergences"], found);
}

#[test]
fn a_report_quotes_only_the_start_of_a_text_in_the_log() {
    let long = "x".repeat(1 << 20);
    let gear = changed(&sample(), ("decision", 4), |it: &mut Decision| {
        it.measured.gear = long.clone();
    });
    let problem = &replayed(&gear).problems[0];
    assert!(problem.len() < 100 && problem.ends_with("is no gear"), "{problem:.200}");

    let job = changed(&sample(), ("mission", 0), |it: &mut Mission| {
        it.job = Some(json!({ "fault": [long, 0] }).to_string());
    });
    let nowhere = fieldproof::orchard::Orchard::default().land();
    let problem = &log::drive_again(Reader::new(&job[..]).unwrap(), &nowhere).problems[0];
    assert!(problem.len() < 500 && problem.contains("its job cannot be read"), "{problem:.200}");

    let folder = Folder::empty();
    folder.write("log", changed(&sample(), ("header", 0), |it: &mut Header| it.version = long));
    folder.run("replay log").exits(0).says(&[&format!("Version \"{}\" wrote", "x".repeat(20))]);
}

#[test]
fn no_record_can_be_lost_or_repeated_unnoticed() {
    let places = [("mission", 0), ("course", 0), ("course", 1), ("scan", 0), ("scan", 9)];
    let more = [("decision", 0), ("decision", 9), ("decision", 59), ("state", 59), ("end", 0)];
    for (topic, before) in places.into_iter().chain(more).chain([("event", 0), ("vicinity", 1)]) {
        let lost = rewritten(&sample(), |all| drop(all.remove(nth(all, topic, before))));
        let repeated = rewritten(&sample(), |all| {
            let at = nth(all, topic, before);
            all.insert(at, all[at].clone());
        });
        for report in [replayed(&lost), replayed(&repeated)] {
            assert!(!report.ok && !report.problems.is_empty(), "{topic} {before}: {report:?}");
            assert_eq!(differences(&report), [], "{topic} {before}");
        }
    }
    let report = replayed(&rewritten(&sample(), |all| drop(all.remove(nth(all, "decision", 9)))));
    assert!(report.problems.contains(&"mission 0, step 11: step 10 is missing".into()));
    // The walls may have been lost too, so the check goes on once they are written again.
    assert!(
        report.decisions + report.unchecked == STEPS - 1 && (1..=10).contains(&report.unchecked)
    );
}

#[test]
fn a_log_that_is_cut_anywhere_reads_up_to_the_cut() {
    let (bytes, mut counts) = (sample(), Vec::new());
    let ends = (0..bytes.len()).step_by(499).chain(bytes.len() - 40..bytes.len());
    for reader in ends.map(|end| Reader::new(&bytes[..end])) {
        match reader.map(|reader| log::replay(reader, None).unwrap()) {
            Err(cause) => assert!(counts.is_empty() && cause.to_string().contains("cut off")),
            Ok(report) => {
                assert!(report.cut_off && report.ok == (report.decisions > 0), "{report:?}");
                counts.push(report.decisions);
            }
        }
    }
    counts.dedup();
    assert!(counts.windows(2).all(|pair| (1..=10).contains(&(pair[1] - pair[0]))), "{counts:?}");
    assert_eq!((counts[0], counts[counts.len() - 1]), (0, STEPS));

    let folder = Folder::empty();
    folder.write("log", &bytes[..bytes.len() / 2]);
    folder.run("replay log").exits(0).says(&["The log is cut off after mission 0, step"]);
}

#[test]
fn a_damaged_chunk_is_reported_and_the_later_ones_are_replayed() {
    let chunk = mcap::Summary::read(&sample()).unwrap().unwrap().chunk_indexes.remove(2);
    let damaged = |offset: u64, bytes: &[u8]| {
        let (mut log, at) = (sample(), (chunk.chunk_start_offset + offset) as usize);
        log[at..at + bytes.len()].copy_from_slice(bytes);
        replayed(&log)
    };
    let huge = [0xff; 4];
    for (offset, cause) in
        [(29, "claims more than"), (33, "checksum"), (37, "shorter than"), (900, "damaged")]
    {
        let report = damaged(offset, &huge);
        assert!(!report.ok && report.problems[0].contains(cause), "{report:?}");
        assert!(report.decisions > STEPS / 2 && differences(&report).is_empty());
    }
    assert!(damaged(3, &[1]).problems[0].contains("runs past the end"));
    assert!(!damaged(5, &huge).ok);
}

#[test]
fn a_small_file_cannot_unpack_to_a_huge_one() {
    let (log, size) = (sample(), 60 << 20);
    // One record of a kind that readers pass over.
    let mut record = vec![0; size];
    record[..9].copy_from_slice(&[&[0x80], &(size as u64 - 9).to_le_bytes()[..]].concat());
    let packed = zstd::bulk::compress(&record, 1).unwrap();
    let long = |bytes: &[u8]| [&(bytes.len() as u64).to_le_bytes(), bytes].concat();
    let head = [&[0; 16][..], &(size as u64).to_le_bytes(), b"\0\0\0\0\x04\0\0\0zstd"].concat();
    let chunk = [vec![mcap::records::op::CHUNK], long(&[head, long(&packed)].concat())].concat();
    let at = mcap::Summary::read(&log).unwrap().unwrap().chunk_indexes[2].chunk_start_offset;
    let report = replayed(&[&log[..at as usize], &chunk.repeat(20)].concat());
    assert!(!report.ok && report.problems[0].contains("1000 times its size"), "{report:?}");
}

/// Changes one byte in each `stride`, in the file and in records that no checksum guards.
fn damage_bytes(stride: usize) {
    let (bytes, mut plain) = (sample(), rewritten(&sample(), |_| {}));
    for at in (0..bytes.len()).step_by(stride) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let report = Reader::new(&damaged[..]).and_then(|reader| log::replay(reader, None));
        // The offsets of the index, at the very end, have no checksum and no part in a replay.
        assert!(!report.is_ok_and(|it| it.ok && !it.cut_off) || at + 40 > bytes.len(), "{at}");
    }
    for at in (0..plain.len()).step_by(stride) {
        let byte = std::mem::replace(&mut plain[at], [0xff, 0x7f, 0][at % 3]);
        let _ = Reader::new(&plain[..]).and_then(|reader| log::replay(reader, None));
        plain[at] = byte;
    }
}

#[test]
fn a_changed_byte_shows_and_nothing_panics() {
    damage_bytes(1009);
}

#[test]
#[ignore = "takes a minute"]
fn each_changed_byte_shows_and_nothing_panics() {
    damage_bytes(7);
}

#[test]
fn what_is_no_log_is_refused_with_its_cause() {
    let folder = Folder::empty();
    folder.write("text", "mission,t,x,y\n");
    folder.write("empty", "");
    folder.write("other", rewritten(&sample(), |all| all.retain(|it| it.channel.topic == "/tf")));
    folder.write("later", changed(&sample(), ("header", 0), |it: &mut Header| it.format = 2));
    for (name, cause) in [
        ("text", "not an MCAP file"),
        ("empty", "cut off"),
        ("other", "/fieldproof/header"),
        ("later", "reads format 1, not 2"),
        ("absent", "No such file"),
    ] {
        folder.run(&format!("replay {name}")).exits(2).says(&[name, cause]);
    }
}

#[test]
fn zeros_in_place_of_the_end_are_a_cut_and_zeros_before_more_are_damage() {
    let folder = Folder::empty();
    let whole = std::fs::read(format!("{ROOT}/tests/command/logs/sample.mcap")).unwrap();
    // The footer is a record of 29 bytes, and 8 of magic follow it.
    let (start, footer) = whole.split_at(whole.len() - 37);
    folder.write("log", [start, &[0; 100_000]].concat());
    assert_eq!(folder.run("replay log --json").exits(0).json()["decisions"], STEPS);
    folder.write("log", [start, &[0; 900], footer].concat());
    folder.run("replay log").exits(1).says(&["a record is blank"]);
}
