//! Prints a run. JSON goes out mission by mission, and the table has one row for all the repeats
//! of a mission, so neither holds more for more repeats.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use fieldproof::cases::divergence::Diverged;
use fieldproof::drive::Run;
use fieldproof::drive::report::{MissionReport, Outcome, Summary};
use fieldproof::farm::FORMAT;
use fieldproof::fleet::chunk::Counts;
use fieldproof::fleet::traffic::Contact;
use fieldproof::map::survey::Skipped;
use indicatif::ProgressBar;

use crate::output::{self, count};
use crate::shadow;
use crate::traffic_report::contact_line;

/// The most fields that a row names.
const NAMED_FIELDS: usize = 4;

pub struct Printer<'a> {
    json: bool,
    run: &'a Run<'a>,
    /// Set when the reader has gone, so that no more is driven for nobody.
    stop: &'a AtomicBool,
    /// A line of JSON waits for the next one, which decides on its comma.
    waiting: String,
    rows: Vec<Row>,
    refused_rewards: u64,
    chunks: Counts,
}

/// The repeats of one mission.
#[derive(Default)]
struct Row {
    name: String,
    missions: u32,
    driven: u32,
    /// The time, the distance, the fuel, the interventions of the shield and of the guard, and the crop.
    sums: [f64; 6],
    /// What the mission's route does on public roads.
    roads: Option<String>,
    breaches: u64,
    worst_cross_track_m: f64,
    /// By the kind of failure, the reason of the first and the count.
    failures: BTreeMap<String, (String, u32)>,
    contacts: u64,
    first_contact: Option<Contact>,
    nearest_person_m: Option<f64>,
    fast_near_person_s: f64,
}

impl<'a> Printer<'a> {
    pub fn new(json: bool, run: &'a Run<'a>, stop: &'a AtomicBool) -> Self {
        let waiting = format!("{{\n  \"format\": {FORMAT},\n  \"missions\": [");
        let (rows, refused_rewards, chunks) = Default::default();
        Self { json, run, stop, waiting, rows, refused_rewards, chunks }
    }

    pub fn mission(&mut self, report: &MissionReport, bar: &ProgressBar) -> Result<()> {
        self.refused_rewards += report.score().map_or(0, |score| score.totals.refused_rewards);
        report.score().into_iter().for_each(|score| self.chunks += score.totals.chunks);
        if self.json {
            let line = format!("    {}", serde_json::to_string(report)?);
            let earlier = std::mem::replace(&mut self.waiting, line);
            let comma = if report.mission > 0 { "," } else { "" };
            let written = bar.suspend(|| writeln!(io::stdout().lock(), "{earlier}{comma}"));
            self.stop.fetch_or(written.is_err(), Ordering::Relaxed);
            return output::unless_closed(written);
        }
        let row = report.mission / self.run.repeat;
        self.rows.resize_with(row + 1, || Row::new(&report.fields));
        self.rows[row].add(report);
        Ok(())
    }

    pub fn finish(
        self,
        summary: &Summary,
        skipped: &[Skipped],
        mut notes: Vec<String>,
    ) -> Result<()> {
        if self.refused_rewards > 0 {
            let steps = count(self.refused_rewards, "step");
            notes.push(format!(
                "A guard refused the reward of {steps}, which the returns leave out."
            ));
        }
        if !self.json {
            return output::print(&self.describe(summary, skipped, &notes).join("\n"));
        }
        let rest = format!("{:#}", self.run.totals(summary, skipped, &notes));
        output::print(&format!("{}\n  ],{}", self.waiting, rest.trim_start_matches('{')))
    }

    fn table(&self) -> Vec<String> {
        let header = [
            "Mission",
            "Complete",
            "Time, min",
            "Distance, km",
            if self.run.params.vehicle.drive.electric { "Battery, kWh" } else { "Fuel, l" },
            "Interventions",
            "Guard",
            "Off path, m",
            "Crop, m²",
            "Contacts",
            "Nearest person, m",
            "Fast near one, s",
        ];
        let columns = header.len() - if self.run.objects.is_some() { 0 } else { 3 };
        let rows = [header.map(String::from)].into_iter().chain(self.rows.iter().map(Row::cells));
        output::table(&rows.map(|row| row[..columns].to_vec()).collect::<Vec<_>>())
    }

    fn describe(&self, summary: &Summary, skipped: &[Skipped], notes: &[String]) -> Vec<String> {
        let mut lines = self.table();
        lines.push(String::new());
        lines.extend(self.rows.iter().flat_map(Row::failure_lines));
        lines.extend(skipped.iter().map(Skipped::sentence));
        lines.extend((!self.chunks.is_empty()).then(|| format!("Chunks: {}.", self.chunks)));
        lines.extend(notes.iter().map(|note| format!("Note: {note}")));
        for Diverged { run: mission, step, divergence } in &summary.divergences {
            lines.push(format!("Mission {mission}, step {step}: {divergence}"));
            lines.extend(divergence.file.iter().map(|file| format!("  saved     {file}")));
        }
        lines.extend(summary.interrupted.then(|| "Interrupted before the last mission.".into()));
        let compared = || shadow::verdict(summary.shadow_calls, summary.divergences.len());
        lines.extend(self.run.shadow.is_some().then(compared));
        let left_out = match skipped.len() {
            0 => String::new(),
            fields => format!(", {} skipped", count(fields, "field")),
        };
        let (steps, seconds) = (count(summary.steps, "control step"), summary.step_seconds);
        lines.push(format!(
            "{}{left_out}: {steps} in {seconds:.2} s, digest {:016x}.",
            summary.verdict(),
            summary.digest.0
        ));
        lines
    }
}

impl Row {
    fn new(fields: &[String]) -> Self {
        let name = match fields.len() {
            0 => "route".into(),
            1..=NAMED_FIELDS => fields.join(", "),
            many => count(many, "field"),
        };
        Self { name, ..Self::default() }
    }

    fn add(&mut self, report: &MissionReport) {
        self.missions += 1;
        if let Some(reason) = report.failure() {
            let kind = report.score().map_or(reason.into(), |score| {
                format!("{:?}", (score.ending, score.cause.and_then(|cause| cause.rule)))
            });
            self.failures.entry(kind).or_insert_with(|| (reason.into(), 0)).1 += 1;
        }
        if let Some(score) = report.score() {
            let totals = &score.totals;
            let own = [
                totals.time_s / 60.0,
                totals.distance_m / 1000.0,
                score.battery_kwh.unwrap_or(score.fuel_l),
                totals.interventions as f64,
                totals.guard_interventions as f64,
                totals.crop_m2 + totals.edge_band_m2,
            ];
            self.sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            self.worst_cross_track_m = self.worst_cross_track_m.max(score.cross_track_m.max);
            self.breaches += totals.breaches;
            self.driven += 1;
        }
        if let Outcome::Driven { ground, .. } = &report.outcome {
            self.roads = ground.on_roads();
        }
        if let Some(met) = report.score().and_then(|score| score.traffic.as_ref()) {
            self.contacts += met.class_count.total();
            self.first_contact = self.first_contact.take().or(met.contacts.first().cloned());
            let nearest_m = self.nearest_person_m.into_iter().chain(met.nearest_person_m);
            self.nearest_person_m = nearest_m.reduce(f64::min);
            self.fast_near_person_s += met.fast_near_person_s;
        }
    }

    fn cells(&self) -> [String; 12] {
        let failed: u32 = self.failures.values().map(|(_, times)| times).sum();
        let complete = match (self.missions - failed, self.missions) {
            (1, 1) => "yes".into(),
            (0, 1) => "NO".into(),
            (complete, missions) => format!("{complete} of {missions}"),
        };
        let figure = |value: f64, digits| {
            if self.driven > 0 { format!("{value:.digits$}") } else { "-".into() }
        };
        let [time, distance, fuel, interventions, guarded, crushed] =
            self.sums.map(|sum| sum / f64::from(self.driven));
        [
            self.name.clone(),
            complete,
            figure(time, 1),
            figure(distance, 2),
            figure(fuel, 2),
            figure(interventions, 0),
            figure(guarded, 0),
            figure(self.worst_cross_track_m, 2),
            figure(crushed, 0),
            self.contacts.to_string(),
            self.nearest_person_m.map_or("-".into(), |gap_m| figure(gap_m, 1)),
            figure(self.fast_near_person_s / f64::from(self.driven), 1),
        ]
    }

    fn failure_lines(&self) -> impl Iterator<Item = String> {
        let failures = self.failures.values().map(|&(ref reason, times)| {
            let times = match times {
                _ if self.missions == 1 => String::new(),
                1 => " (1 time)".into(),
                _ => format!(" (the first of {times} times)"),
            };
            format!("Failed {}: {reason}{times}.", self.name)
        });
        let breaches = (self.breaches > 0).then(|| {
            let times = count(self.breaches, "time");
            format!("In {} the vehicle broke its contract {times}, and was stopped.", self.name)
        });
        let roads = self.roads.iter().map(|it| format!("The route of {} has {it}.", self.name));
        let contact = self.first_contact.iter().map(|contact| contact_line(&self.name, contact));
        failures.chain(breaches).chain(roads).chain(contact)
    }
}
