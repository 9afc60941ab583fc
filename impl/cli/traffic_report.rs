//! What `fieldproof traffic` prints.

use fieldproof::fleet::Ending;
use fieldproof::fleet::traffic::{
    Class, Contact, Findings, Incidents, ScriptFindings, SearchFindings, Vehicles, Violation,
};
use fieldproof::names::name;

use crate::output::{self, count};

pub fn campaign(findings: &Findings, fields: &[&str]) -> Vec<String> {
    let mut lines = scripts(&findings.scripts);
    lines.push(String::new());
    lines.extend(incidents("In the scenarios", &findings.incidents, &[]));
    lines.push(String::new());
    for found in &findings.violations {
        lines.push(violation_line(fields[found.job], found.violation, found.contact.as_ref()));
    }
    if findings.without_room > 0 {
        let scenarios = count(findings.without_room, "scenario");
        lines.push(format!("No mission had room for {scenarios}."));
    }
    if findings.finishable > 0 {
        let (finished, all) = (findings.finished, findings.finishable);
        let share = percent(finished, all);
        lines.push(format!("{finished} of the {all} that can be finished are complete: {share}."));
    }
    let avoidable: usize = findings.scripts.iter().map(|row| row.avoidable).sum();
    lines.push(format!(
        "{} in {}: {}, digest {:016x}.",
        count(avoidable, "avoidable contact"),
        count(findings.scenarios, "scenario"),
        count(findings.steps, "control step"),
        findings.digest.0
    ));
    lines
}

pub fn search(searched: &SearchFindings) -> Vec<String> {
    let mut lines = incidents("In the attacks", &searched.incidents, &searched.least_gap.each());
    lines.push(String::new());
    for hit in &searched.hits {
        let attack = format!("in an attack of the policy {}", name(hit.attack.policy));
        lines.push(violation_line(&attack, hit.violation, hit.contact.as_ref()));
    }
    if searched.without_room > 0 {
        let attacks = count(searched.without_room, "attack");
        lines.push(format!("No free start was found for {attacks}."));
    }
    let Vehicles { drawn, accepted, drove } = searched.vehicles;
    let share = percent(drove, drawn);
    lines.push(format!("Vehicles: {drawn} drawn, {accepted} accepted, {drove} drove ({share})."));
    lines.push(format!(
        "{} in {}, {} of them refined: {}, digest {:016x}.",
        count(searched.incidents.hits(), "hit"),
        count(searched.attacks, "attack"),
        searched.refined,
        count(searched.steps, "control step"),
        searched.digest.0
    ));
    lines
}

/// A percentage, rounded down so that one which misses a limit never reads as that limit.
fn percent(part: usize, all: usize) -> String {
    format!("{:.1} %", (1000 * part / all.max(1)) as f64 / 10.0)
}

fn scripts(rows: &[ScriptFindings]) -> Vec<String> {
    let mut endings = vec![Ending::Complete, Ending::Collision];
    for ended in rows.iter().flat_map(|row| &row.endings) {
        endings.extend((!endings.contains(&ended.ending)).then_some(ended.ending));
    }
    let head = ["Script", "Scenarios", "Objects seen", "Slowed"].map(String::from).into_iter();
    let classes = Class::ALL.map(|class| class.name().into());
    let head = head.chain(endings.iter().map(name)).chain(classes).chain(["avoidable".into()]);
    let line = |row: &ScriptFindings| {
        let ended = |ending| row.endings.iter().filter(move |it| it.ending == ending);
        let counts = [row.scenarios, row.seen as usize, row.slowed]
            .into_iter()
            .chain(endings.iter().map(|&ending| ended(ending).map(|it| it.runs).sum()))
            .chain(Class::ALL.map(|class| row.class_count[class] as usize))
            .chain([row.avoidable]);
        [row.script.to_string()].into_iter().chain(counts.map(|it| it.to_string())).collect()
    };
    let rows: Vec<Vec<_>> = [head.collect()].into_iter().chain(rows.iter().map(line)).collect();
    output::table(&rows)
}

/// A table of the counts of incidents. Any gaps belong to the first rows.
fn incidents(title: &str, incidents: &Incidents, gaps_m: &[Option<f64>]) -> Vec<String> {
    let head = [title, "Count", if gaps_m.is_empty() { "" } else { "Least gap, m" }];
    let row = |(at, (label, count)): (usize, (&str, u64))| {
        let gap = gaps_m.get(at).map(|gap_m| gap_m.map_or("over 5".into(), |m| format!("{m:.3}")));
        [label.into(), count.to_string(), gap.unwrap_or_default()]
    };
    let rows = incidents.rows().into_iter().enumerate().map(row);
    let lines =
        output::table(&[head.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>());
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn violation_line(place: &str, violation: Violation, contact: Option<&Contact>) -> String {
    let other = || format!("Violation {place}: {}.", violation.in_words());
    contact.map_or_else(other, |contact| contact_line(place, contact))
}

pub fn contact_line(mission: &str, contact: &Contact) -> String {
    let Contact { object, class, severity, x, y, speed_mps, .. } = contact;
    let script = object.script.map_or(String::new(), |script| format!(" ({script})"));
    let judged = severity.map_or(String::new(), |it| format!(": {}", it.in_words()));
    let note =
        if contact.was_avoidable() { " It had stood in view for the stop distance." } else { "" };
    format!(
        "Contact {mission}: class {} with {:?}{script} at {x:.1}, {y:.1}, at {:.2} m/s{judged}.{note}",
        class.name(),
        object.name,
        speed_mps.abs()
    )
}
