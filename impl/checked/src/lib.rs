//! The safety logic of a field robot, computing the same bits as its Lean models.
//!
//! Each module mirrors the file of that name in `spec/Fieldproof`: the same functions, with the
//! same operations in the same order. Nothing here does I/O or panics, and it needs only `core`
//! and `alloc`. Units are metres, seconds and joules; left is positive.
//!
//! ```
//! use fieldproof_checked::shield::{self, Input, Params};
//!
//! let params = shield::check(Params { max_speed: 5.0, ..*shield::defaults() })?;
//! let input = Input {
//!     curvature: 0.0,
//!     speed: 4.0,
//!     base_curvature: 0.0,
//!     base_speed: 4.0,
//!     cross_track: 0.1,
//!     half_width_left: 3.0,
//!     half_width_right: 3.0,
//!     direction: 1.0,
//!     speed_cap: 5.0,
//!     obstacle_distance: 5.5,
//! };
//! let safe = shield::shield(&params, &input);
//! assert!(safe.speed < 2.2);
//! assert_eq!(safe.violated, shield::OBSTACLE);
//! # Ok::<(), fieldproof_checked::Refusal>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod action;
pub mod automaton;
pub mod chain;
pub mod chunk;
pub mod command_path;
pub mod gear;
pub mod guard;
pub mod launch_hold;
pub mod number;
pub mod planner;
pub mod residual;
pub mod reward;
pub mod shaping;
pub mod shield;

use core::{error::Error, fmt, ops::Deref};

/// Why a function gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal(&'static str);

impl Refusal {
    /// The cause, in the words of the model.
    pub fn reason(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl Error for Refusal {}

/// A value that passed the `check` of its module, which the theorems assume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WellFormed<T>(T);

impl<T> Deref for WellFormed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// The text that this crate was compiled from, by path. The gate compares it with the files on
/// disk, so that a stale binary cannot vouch for them.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("../Cargo.toml")),
    ("src/action.rs", include_str!("action.rs")),
    ("src/automaton.rs", include_str!("automaton.rs")),
    ("src/chain.rs", include_str!("chain.rs")),
    ("src/chain/monitor.rs", include_str!("chain/monitor.rs")),
    ("src/chunk.rs", include_str!("chunk.rs")),
    ("src/command_path.rs", include_str!("command_path.rs")),
    ("src/gear.rs", include_str!("gear.rs")),
    ("src/guard.rs", include_str!("guard.rs")),
    ("src/guard/clearance.rs", include_str!("guard/clearance.rs")),
    ("src/guard/contract.rs", include_str!("guard/contract.rs")),
    ("src/guard/region.rs", include_str!("guard/region.rs")),
    ("src/guard/stop.rs", include_str!("guard/stop.rs")),
    ("src/launch_hold.rs", include_str!("launch_hold.rs")),
    ("src/lib.rs", include_str!("lib.rs")),
    ("src/number.rs", include_str!("number.rs")),
    ("src/planner.rs", include_str!("planner.rs")),
    ("src/planner/table.rs", include_str!("planner/table.rs")),
    ("src/residual.rs", include_str!("residual.rs")),
    ("src/reward.rs", include_str!("reward.rs")),
    ("src/shaping.rs", include_str!("shaping.rs")),
    ("src/shield.rs", include_str!("shield.rs")),
];
