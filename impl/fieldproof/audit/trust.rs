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
        subject: "The pose, the map and the scan",
        detail: "The shield believes its inputs. It stops on one that is not a usable number, but \
                 cannot see that a plausible one is wrong.",
    },
];

/// What the proofs do not cover.
pub const NOT_PROVED: &[Statement] = &[
    Statement {
        subject: "The motion of a real vehicle",
        detail: "The theorems are about commands. Those on stopping and on the corridor are about an \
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
                 chunk and the planner's cost tables are the caller's.",
    },
    Statement {
        subject: "Rewards with other constants",
        detail: "That failing never pays is proved for the constants that `failure_margins` \
                 accepts. That driving beats standing is proved for the defaults only.",
    },
    Statement {
        subject: "Shaping beyond finite processes",
        detail: "Optimal policies are shown to stay optimal for finitely many states and actions, \
                 and for policies without memory.",
    },
];
