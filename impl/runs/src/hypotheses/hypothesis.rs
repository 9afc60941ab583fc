//! One assumption of the theorems, and its wording.

/// One thing that theorems assume, as it stands for some parameters and fields.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// The name of its step in the gate.
    pub name: &'static str,
    /// Whether the hypothesis is met.
    pub holds: bool,
    /// The figures that decide whether it is met.
    pub figures: String,
    /// What follows if the hypothesis is not met.
    pub otherwise: &'static str,
    /// The theorems that rest on the hypothesis.
    pub theorems: &'static [&'static str],
}

impl Hypothesis {
    /// The warning for a user, if the hypothesis is not met.
    pub fn warning(&self) -> Option<String> {
        let Self { figures, otherwise, theorems, .. } = self;
        (!self.holds).then(|| format!("{figures}, so {otherwise}.{}", lapsed_theorems(theorems)))
    }
}

/// The sentence that names theorems which no longer apply, after a space. It is empty for none.
pub fn lapsed_theorems(theorems: &[&str]) -> String {
    match theorems {
        [] => String::new(),
        _ => format!(" These theorems no longer apply: {}.", theorems.join(", ")),
    }
}
