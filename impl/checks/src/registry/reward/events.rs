//! The reward of milestones and failures.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, choice, record};
use fieldproof_checked::reward::{self, Failure, Milestone, Params};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

choice!(const MILESTONES: Milestone {
    None = "none", EntryReached = "entry_reached", FieldScouted = "field_scouted", HomeStopped = "home_stopped",
});
choice!(const FAILURES: Failure {
    None = "none", Collision = "collision", Stuck = "stuck", DeepInCrop = "deep_in_crop",
    LeftMap = "left_map", Lost = "lost", Stalled = "stalled",
});
record! { struct StepEvents { milestone: Milestone, failure: Failure, whole_mission: bool } }
record! { struct Events { events: f64 } }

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
    type In = StepEvents;
    type Out = Self;

    fn call(p: &Self::Params, i: &StepEvents) -> Result<Self, Refusal> {
        Ok(Self { events: reward::event_reward(p, i.milestone, i.failure, i.whole_mission) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> StepEvents {
        let (milestone, failure) = (draw.pick(MILESTONES), draw.pick(FAILURES));
        StepEvents { milestone, failure, whole_mission: draw.one_in(2) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("no failure", |_, _, i| i.failure = Failure::None),
        ("a collision", |_, _, i| i.failure = Failure::Collision),
        ("stuck", |_, _, i| i.failure = Failure::Stuck),
        ("deep in crop", |_, _, i| i.failure = Failure::DeepInCrop),
        ("off the map", |_, _, i| i.failure = Failure::LeftMap),
        ("lost", |_, _, i| i.failure = Failure::Lost),
        ("stalled", |_, _, i| i.failure = Failure::Stalled),
    ];

    fn edges(mut add: impl FnMut(&str, StepEvents)) {
        for &milestone in MILESTONES {
            for &failure in FAILURES {
                for whole_mission in [false, true] {
                    add("each combination", StepEvents { milestone, failure, whole_mission });
                }
            }
        }
    }
}
