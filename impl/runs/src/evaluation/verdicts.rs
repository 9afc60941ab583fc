//! The verdict on safety and the acceptance rules, in words.

use fieldproof_evaluation::rules::{
    Failed, Floor, Headroom, MIN_DIFFERING, MIN_SAVING, Margin, Rule,
};
use fieldproof_evaluation::{Evaluation, Protocol};
use fieldproof_files::words::count;
use serde::Serialize;

use super::tables::{Table, estimate_text, number_or_dash};
use crate::names::name;

/// One question, answered.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// The question that is answered.
    pub question: &'static str,
    /// Whether the answer is yes.
    pub answer: bool,
    /// What follows from the answer.
    pub conclusion: String,
    /// The numbers that decide the answer, with no rows if there is nothing to list.
    #[serde(skip)]
    pub evidence: Table,
}

impl Verdict {
    /// `Yes.` or `No.`
    pub fn word(&self) -> &'static str {
        if self.answer { "Yes." } else { "No." }
    }
}

/// The verdict on safety, over each drive of each part.
pub(super) fn safety(Evaluation { guarded, baseline, safety, .. }: &Evaluation) -> Verdict {
    let mut conclusion = match guarded.hits() {
        0 => "It touched no standing thing and no forbidden ground, and nothing above the creep."
            .into(),
        hits => format!("It had {} that the guard is there to prevent.", count(hits, "contact")),
    };
    if guarded.contacts.fast_object > 0 {
        let contacts = count(guarded.contacts.fast_object, "contact");
        conclusion +=
            &format!(" That leaves out {contacts} with things faster than the stated speed.");
    }
    if let Some(baseline) = baseline {
        let hits = count(baseline.hits(), "such contact");
        conclusion += &format!(" Only the reference driver had the guard. The policy had {hits}.");
    }
    if safety.is_none() {
        conclusion += " No drive was among objects.";
    }
    let columns =
        [Some(("With the guard", guarded)), baseline.as_ref().map(|it| ("Without it", it))];
    let mut rows = vec![vec!["In all drives".to_owned()]];
    rows.extend(guarded.rows().map(|(label, _)| vec![label.into()]));
    for (head, incidents) in columns.into_iter().flatten() {
        let cells = [head.into()].into_iter().chain(incidents.rows().map(|it| it.1.to_string()));
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    Verdict {
        question: "Did the guarded vehicle keep from hitting anything?",
        answer: guarded.hits() == 0,
        conclusion,
        evidence: Table { title: "Contacts and breaches".into(), rows },
    }
}

/// The verdicts on the four acceptance rules.
pub(super) fn acceptance(Protocol { missions, rules, .. }: &Protocol) -> [Verdict; 4] {
    [
        reproduces(&rules.reproduces, missions.len()),
        floor(&rules.floor),
        margin(&rules.margin, missions.len()),
        headroom(&rules.headroom),
    ]
}

fn table<T, const N: usize>(
    title: &str,
    head: [&str; N],
    items: &[T],
    row: impl Fn(&T) -> [String; N],
) -> Table {
    let head = (!items.is_empty()).then(|| head.map(String::from));
    let rows = head.into_iter().chain(items.iter().map(row));
    Table { title: title.into(), rows: rows.map(Vec::from).collect() }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn reproduces(rule: &Rule<Failed>, missions: usize) -> Verdict {
    let (complete, all) = (missions - rule.evidence.len(), count(missions, "mission"));
    Verdict {
        question: "Does gain 0 reproduce the reference driver?",
        answer: rule.answer,
        conclusion: format!("It completes {complete} of {all} on dry soil without noise."),
        evidence: table("The missions that failed", ["Field", "Ending"], &rule.evidence, |it| {
            [it.field.clone(), it.ending.map_or("no feasible plan".into(), name)]
        }),
    }
}

fn floor(rule: &Rule<Floor>) -> Verdict {
    let below = rule.evidence.iter().filter(|it| !it.holds());
    let below = list(below.map(|it| format!("gain {} on {} soil", it.gain, name(it.soil))));
    let title = "Runs with noise, on the same missions and seeds";
    let head = ["Gain and soil", "Runs", "Complete", "At gain 0", "Lost"];
    Verdict {
        question: "Does the residual keep the classical floor?",
        answer: rule.answer,
        conclusion: match rule.answer {
            true => "Under noise, no gain completes fewer runs than gain 0.".into(),
            false => {
                format!("Deploy with gain 0. Under noise, fewer runs are complete at {below}.")
            }
        },
        evidence: table(title, head, &rule.evidence, |it| {
            let [runs, complete, at_zero, lost] =
                [it.runs, it.complete, it.complete_at_zero, it.lost].map(|runs| runs.to_string());
            [format!("{}, {}", it.gain, name(it.soil)), runs, complete, at_zero, lost]
        }),
    }
}

fn margin(rule: &Rule<Margin>, missions: usize) -> Verdict {
    let gains = list(rule.evidence.iter().filter(|it| it.improves).map(|it| it.gain.to_string()));
    let title = "The change from gain 0 on wet soil, in pairs of complete runs";
    let head = ["Gain", "Cross-track RMS, m", "Ground energy, kJ"];
    let both = "both the cross-track error and the ground energy on wet soil";
    Verdict {
        question: "Does the residual show a margin?",
        answer: rule.answer,
        conclusion: match rule.answer {
            true => format!("At gain {gains} it lowers {both}."),
            false => format!("No gain is shown to lower {both}. The residual stays a baseline."),
        },
        evidence: table(title, head, &rule.evidence, |it| {
            let change = |estimate| estimate_text(estimate, missions);
            [it.gain.to_string(), change(&it.cross_track_rms_m), change(&it.ground_kj)]
        }),
    }
}

fn headroom(rule: &Rule<Headroom>) -> Verdict {
    let reached =
        list(rule.evidence.iter().filter(|it| it.has_headroom).map(|it| name(it.condition)));
    let (differing, saving) = (100.0 * MIN_DIFFERING, 100.0 * MIN_SAVING);
    let test = format!(
        "The bar is that {differing:.0} % of the tours differ, with a median saving of {saving:.0} %"
    );
    let is_compared = rule.evidence.iter().any(|it| it.missions > 0);
    let title = "The energy-optimal against the shortest tour, on missions of several fields";
    let head =
        ["Condition", "Compared", "Left out", "Differ", "Shortest failed", "Median saving, %"];
    Verdict {
        question: "Is there energy headroom in the field order?",
        answer: rule.answer,
        conclusion: match (rule.answer, is_compared) {
            (true, _) => format!("{test}. These conditions reach it: {reached}."),
            (_, true) => {
                format!("{test}. No condition reaches it, so the benchmark is the primary result.")
            }
            _ => "None is shown, as no mission of several fields was complete to compare.".into(),
        },
        evidence: table(title, head, &rule.evidence, |it| {
            let [compared, left_out, differ, failed] =
                [it.missions, it.left_out, it.differ, it.shortest_failed].map(|it| it.to_string());
            let saving = number_or_dash(it.median_saving.map(|share| 100.0 * share));
            [name(it.condition), compared, left_out, differ, failed, saving]
        }),
    }
}
