//! The reward of milestones and failures.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, choice, record};
use fieldproof_checked::reward::{self, Failure, Milestone, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

const MILESTONES: [Milestone; 4] =
    [Milestone::None, Milestone::EntryReached, Milestone::FieldScouted, Milestone::HomeStopped];
const FAILURES: [Failure; 7] = [
    Failure::None,
    Failure::Collision,
    Failure::Stuck,
    Failure::DeepInCrop,
    Failure::LeftMap,
    Failure::Lost,
    Failure::Stalled,
];

choice!(Milestone {
    None = "none", EntryReached = "entry_reached", FieldScouted = "field_scouted", HomeStopped = "home_stopped",
});
choice!(Failure {
    None = "none", Collision = "collision", Stuck = "stuck", DeepInCrop = "deep_in_crop",
    LeftMap = "left_map", Lost = "lost", Stalled = "stalled",
});
record! { struct Happened { milestone: Milestone, failure: Failure, whole_mission: bool } }
record! { struct Paid { events: f64 } }

pub(crate) struct Events;

impl Checked for Events {
    const NAME: &str = "events";
    const RULES: &[&str] = &["Reward.eventReward"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "the most that a failing step earns",
            r#"{"milestone":"field_scouted","failure":"stuck","whole_mission":true}"#,
        ),
        (
            "the bounded variant's collision",
            r#"{"params":{"variant":"bounded"},"milestone":"none","failure":"collision","whole_mission":true}"#,
        ),
        (
            "the bounded variant's other failures",
            r#"{"params":{"variant":"bounded"},"milestone":"none","failure":"stalled","whole_mission":true}"#,
        ),
        (
            "a stall costs as much as a collision in v1",
            r#"{"params":{"variant":"v1"},"milestone":"none","failure":"stalled","whole_mission":true}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("a bonus", |_, _, o| o.events > 0.0),
        ("a penalty", |_, _, o| o.events < 0.0),
        ("a milestone that a segment does not pay", |_, i, o| {
            i.milestone != Milestone::None && o.events == 0.0
        }),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Happened;
    type Out = Paid;

    fn call(p: &Self::Params, i: &Happened) -> Result<Paid, Refusal> {
        Ok(Paid { events: reward::event_reward(p, i.milestone, i.failure, i.whole_mission) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Happened {
        Happened {
            milestone: draw.pick(&MILESTONES),
            failure: draw.pick(&FAILURES),
            whole_mission: draw.one_in(2),
        }
    }

    fn boundaries() -> Vec<Boundary<Self>> {
        let at = Boundary::<Self>::new;
        vec![
            at("no failure", |_, _, i| i.failure = Failure::None),
            at("a collision", |_, _, i| i.failure = Failure::Collision),
            at("stuck", |_, _, i| i.failure = Failure::Stuck),
            at("deep in crop", |_, _, i| i.failure = Failure::DeepInCrop),
            at("off the map", |_, _, i| i.failure = Failure::LeftMap),
            at("lost", |_, _, i| i.failure = Failure::Lost),
            at("stalled", |_, _, i| i.failure = Failure::Stalled),
        ]
    }

    fn edges() -> Vec<(String, Happened)> {
        let pairs = MILESTONES
            .into_iter()
            .flat_map(|milestone| FAILURES.map(|failure| (milestone, failure)));
        let all = pairs.flat_map(|(milestone, failure)| {
            [false, true].map(|whole_mission| Happened { milestone, failure, whole_mission })
        });
        all.map(|input| ("each combination".into(), input)).collect()
    }
}
