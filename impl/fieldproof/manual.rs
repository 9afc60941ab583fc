//! The pages of the manual that hold Rust, which `cargo test` runs.

#[doc = include_str!("../../docs/fleet.md")]
mod fleet {}

#[doc = include_str!("../../docs/maps.md")]
mod maps {}

#[doc = include_str!("../../docs/reference/chunks.md")]
mod chunks {}

#[doc = include_str!("../../docs/reference/logs.md")]
mod logs {}

/// The names that the manual of version 0.1.0 shows still resolve.
///
/// ```
/// use fieldproof::drive::{Request, Run, prices};
/// use fieldproof::fleet::{Course, Drive, Fleet, Params, Pilot, Policy, Queue, Slot, Stages};
/// use fieldproof::fleet::{Verdict, Watch, Wish, evaluation::Evaluator, skills::SkillDrive, traffic};
/// use fieldproof::fleet::{controller::Controller, episodes};
/// use fieldproof::log::{BackgroundLog, Log, Reader, Setting, drive_again, replay};
/// use fieldproof::map::{Map, Turning, import, synthetic};
/// use fieldproof::orchard::{Orchard, Report, Settings, cover, ladder, masks, order, skip};
/// use fieldproof::route::{Limits, Mission, Path, Prices, Start, tour::Planner, tour::Search};
/// use fieldproof::sim::{Measured, Scan, corridor, lidar::Filter};
/// use fieldproof::skills::Talk;
/// ```
mod released_names {}
