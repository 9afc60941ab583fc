//! Plain words for a reader who knows neither Lean nor the project.

/// What a domain means. `product` is the thing that runs the mirrors.
pub(super) fn meaning(domain: &str, product: &str) -> String {
    match domain {
        "binary64" => format!(
            "Holds for the 64-bit floating-point numbers that the {product} computes with, rounding, NaN and infinities included."
        ),
        "exact" => format!(
            "Holds for ideal numbers without rounding. The {product}'s numbers meet it only up to rounding."
        ),
        _ => "Is about states, events and lists, and involves no rounding.".into(),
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
