//! The audit's text on the limits of the proofs, which Lean's environment cannot list. Each item is a
//! subject and a few sentences on it.

/// The definition whose text the audit shows at its top, with a heading and a note.
pub const FEATURED_RULE: [&str; 3] = [
    "Shield.defaults",
    "The shield's default limits",
    "They are in metres and seconds. Most theorems hold for any accepted limits, and the others say so.",
];

/// What the proofs rest on.
pub const TRUSTED: &[(&str, &str)] = &[
    (
        "Lean's kernel",
        "It checks each proof, from the axioms propext, Classical.choice and Quot.sound. \
         Its description of doubles is taken to be IEEE 754.",
    ),
    (
        "Lean's compiler",
        "With the C compiler it turns the models into the code that gives each expected value.",
    ),
    (
        "The processor",
        "It must round to nearest and keep subnormal numbers. The deep gate recomputes the \
         goldens in software; a vehicle's own processor should replay them too.",
    ),
    (
        "The link from model to Rust",
        "It is tested, not proved: goldens, campaigns and fuzzers compare the two bit for \
         bit. The Rust compiler is trusted.",
    ),
    (
        "The vehicle's contract",
        "The theorems on the motion hold for a vehicle that keeps its declared lags, brakes, \
         steering, slip and delays, gets each command, and stops by itself when none comes. \
         The monitor notices a gross breach only after it has begun.",
    ),
    (
        "The pose, the map and the scan",
        "They must be within their declared errors. The chain stops on a reading that is \
         unusable, stale or has leapt, but cannot see that a plausible one is wrong. The map \
         must hold all forbidden ground, and nothing may stand in a blind sector.",
    ),
    (
        "People",
        "A person is taken to be no faster than the stated speed, and to be seen, hidden by \
         something that is seen, or behind a mapped corner. One who is flat against a mapped \
         wall, or wholly behind a mapped trunk, is not covered.",
    ),
];

/// What the proofs do not cover.
pub const NOT_PROVED: &[(&str, &str)] = &[
    (
        "The motion of a real vehicle",
        "The guard's theorems are about any vehicle within the contract, whose motion is a \
         sequence of ticks as short as one likes. That a real or simulated vehicle is one is \
         not proved. The shield's theorems on stopping and on the corridor are only about an \
         ideal vehicle that they define.",
    ),
    (
        "Rounding in the exact theorems",
        "In doubles they hold only up to rounding. The counterexamples show where that matters.",
    ),
    (
        "The learned policy",
        "Nothing is proved of a network, of its training, or of the quality of a critic.",
    ),
    (
        "What feeds the models",
        "The tests that raise events, the measured obstacle distance, the ground along a \
         chunk, the planner's cost tables, the step from a parameter file to the contract, \
         and the choice of the returns, walls and corners near the vehicle are tested only.",
    ),
    (
        "Rewards with other constants",
        "That a failing step earns less than going on is proved for the constants that \
         `failure_margins` accepts. That driving beats standing is proved for the defaults only.",
    ),
    (
        "Shaping beyond finite processes",
        "Optimal policies are shown to stay optimal for finitely many states and actions, \
         and for policies without memory.",
    ),
];

/// The glossary of words that the claims use without explaining them.
pub const WORDS: &[(&str, &str)] = &[
    (
        "Command",
        "A speed and a curvature, which is one over the radius of the turn. The base \
         command comes from a classical driver, and the proposal from a learned one.",
    ),
    (
        "Accepted parameters",
        "Limits and weights that pass their model's check, such as a braking rate above 0. \
         The mirrors take no others.",
    ),
    (
        "Trusted inputs",
        "What the shield is told of the path is finite, and the distance to an obstacle is \
         finite or says that the road is clear. On other inputs it stops the vehicle.",
    ),
    ("Exact root", "A square root without rounding, which theorems about ideal numbers assume."),
    (
        "¬, ∧, ∨, →",
        "In a formal statement: not, and, or, implies. A name such as `PathKnown` is \
         explained among the definitions at the end.",
    ),
    (
        "Double",
        "A 64-bit floating-point number. Each operation on doubles rounds, and a ULP is \
         the step from one double to the next.",
    ),
    (
        "NaN",
        "A double that is not a number, such as 0 divided by 0 or the reading of a broken \
         sensor. A finite double is neither NaN nor an infinity.",
    ),
    (
        "Code",
        "The shield adds up one for each rule that a proposal breaks: 1 not finite, 2 and \
         4 the fence of the corridor, 8 too fast for the bend, 16 too fast for an \
         obstacle, 32 the actuators' limits. 64 is a stop for unusable inputs.",
    ),
];
