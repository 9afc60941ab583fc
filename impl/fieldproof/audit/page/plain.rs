//! Plain words for a reader who knows neither Lean nor this project.

use crate::audit::Statement;

/// The words that the claims use without explaining them.
pub(super) const WORDS: &[Statement] = &[
    Statement {
        subject: "Command",
        detail: "A speed and a curvature, which is one over the radius of the turn. The base \
                 command comes from a classical driver, and the proposal from a learned one.",
    },
    Statement {
        subject: "Accepted parameters",
        detail: "Limits and weights that pass their model's check, such as a braking rate above 0. \
                 The mirrors take no others.",
    },
    Statement {
        subject: "Trusted inputs",
        detail: "What the shield is told of the path is finite, and the distance to an obstacle is \
                 finite or says that the road is clear. On other inputs it stops the vehicle.",
    },
    Statement {
        subject: "Exact root",
        detail: "A square root without rounding, which theorems about ideal numbers assume.",
    },
    Statement {
        subject: "¬, ∧, ∨, →",
        detail: "In a formal statement: not, and, or, implies. A name such as `PathKnown` is \
                 explained among the definitions at the end.",
    },
    Statement {
        subject: "Double",
        detail: "A 64-bit floating-point number. Each operation on doubles rounds, and a ULP is \
                 the step from one double to the next.",
    },
    Statement {
        subject: "NaN",
        detail: "A double that is not a number, such as 0 divided by 0 or the reading of a broken \
                 sensor. A finite double is neither NaN nor an infinity.",
    },
    Statement {
        subject: "Code",
        detail: "The shield adds up one for each rule that a proposal breaks: 1 not finite, 2 and \
                 4 the fence of the corridor, 8 too fast for the bend, 16 too fast for an \
                 obstacle, 32 the actuators' limits. 64 is a stop for unusable inputs.",
    },
];

/// What a domain means.
pub(super) fn meaning(domain: &str) -> &'static str {
    match domain {
        "binary64" => {
            "Holds for the 64-bit floating-point numbers that the vehicle computes with, rounding, NaN and infinities included."
        }
        "exact" => {
            "Holds for ideal numbers without rounding. The vehicle's numbers meet it only up to rounding."
        }
        _ => "Is about states, events and lists, and involves no rounding.",
    }
}

/// What a step of the gate asks.
pub(super) fn question(step: &str) -> &'static str {
    match step {
        "build" => "Is the Rust that was tested the Rust in the sources?",
        "lean" => "Is the agreed version of the proof checker in use?",
        "models" => "Can the models be run, to give the expected values?",
        "proofs" => "Does the proof checker accept each proof?",
        "axioms" => "Is each proof complete, with no gap and no added assumption?",
        "statements" => "Does each theorem still say what it said when it was reviewed?",
        "mirrors" => "Does each rule of a model have a mirror, and stored cases that run it?",
        "goldens" => "Are the stored answers those that the models give today?",
        "replay" => "Does the Rust give each stored answer?",
        "campaign" => "Do the Rust and the models agree on further, generated cases?",
        "leanchecker" => "Does a second pass of the proof checker accept each proof again?",
        "software" => "Are the stored answers the same without the processor's arithmetic?",
        "evidence" => "Do the Rust and the models agree in the campaigns below?",
        _ => "",
    }
}
