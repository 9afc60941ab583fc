//! The limits of the proofs. No environment can list what is not in it, so these are written out.

use serde::Serialize;

/// A subject, and what there is to know of it.
#[derive(Clone, Copy, Serialize)]
pub struct Statement {
    /// A few words.
    pub subject: &'static str,
    /// A sentence or two.
    pub detail: &'static str,
}

/// What the proofs rest on.
pub const TRUSTED: &[Statement] = &[
    Statement {
        subject: "Lean's kernel",
        detail: "It checks each proof, from the axioms propext, Classical.choice and Quot.sound. \
                 Its description of doubles is taken to be IEEE 754.",
    },
    Statement {
        subject: "Lean's compiler",
        detail: "With the C compiler it turns the models into the code that gives each expected value.",
    },
    Statement {
        subject: "The processor",
        detail: "It must round to nearest and keep subnormal numbers. The deep gate recomputes the \
                 goldens in software; a vehicle's own processor should replay them too.",
    },
    Statement {
        subject: "The link from model to Rust",
        detail: "It is tested, not proved: goldens, campaigns and fuzzers compare the two bit for \
                 bit. The Rust compiler is trusted.",
    },
    Statement {
        subject: "The vehicle's contract",
        detail: "The theorems on the motion hold for a vehicle that keeps its declared lags, brakes, \
                 steering, slip and delays, gets each command, and stops by itself when none comes. \
                 The monitor notices a gross breach only after it has begun.",
    },
    Statement {
        subject: "The pose, the map and the scan",
        detail: "They must be within their declared errors. The chain stops on a reading that is \
                 unusable, stale or has leapt, but cannot see that a plausible one is wrong. The map \
                 must hold all forbidden ground, and nothing may stand in a blind sector.",
    },
    Statement {
        subject: "People",
        detail: "A person is taken to be no faster than the stated speed, and to be seen, hidden by \
                 something that is seen, or behind a mapped corner. One who is flat against a mapped \
                 wall, or wholly behind a mapped trunk, is not covered.",
    },
];

/// What the proofs do not cover.
pub const NOT_PROVED: &[Statement] = &[
    Statement {
        subject: "The motion of a real vehicle",
        detail: "The guard's theorems are about any vehicle within the contract, whose motion is a \
                 sequence of ticks as short as one likes. That a real or simulated vehicle is one is \
                 not proved. The shield's theorems on stopping and on the corridor are only about an \
                 ideal vehicle that they define.",
    },
    Statement {
        subject: "Rounding in the exact theorems",
        detail: "In doubles they hold only up to rounding. The counterexamples show where that matters.",
    },
    Statement {
        subject: "The learned policy",
        detail: "Nothing is proved of a network, of its training, or of the quality of a critic.",
    },
    Statement {
        subject: "What feeds the models",
        detail: "The tests that raise events, the measured obstacle distance, the ground along a \
                 chunk, the planner's cost tables, the step from a parameter file to the contract, \
                 and the choice of the returns, walls and corners near the vehicle are tested only.",
    },
    Statement {
        subject: "Rewards with other constants",
        detail: "That a failing step earns less than going on is proved for the constants that \
                 `failure_margins` accepts. That driving beats standing is proved for the defaults only.",
    },
    Statement {
        subject: "Shaping beyond finite processes",
        detail: "Optimal policies are shown to stay optimal for finitely many states and actions, \
                 and for policies without memory.",
    },
];
