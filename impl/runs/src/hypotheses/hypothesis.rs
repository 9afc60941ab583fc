//! One assumption of the theorems, and its wording.

/// One thing that theorems assume, as it stands for some parameters and fields.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// The name of its step.
    pub name: &'static str,
    /// Whether it is met.
    pub holds: bool,
    /// The figures that decide it.
    pub figures: String,
    /// What follows if it is not met.
    pub otherwise: &'static str,
    /// The theorems that do not apply then.
    pub theorems: &'static [&'static str],
}

impl Hypothesis {
    /// What a user should know, if it is not met.
    pub fn warning(&self) -> Option<String> {
        let Self { figures, otherwise, theorems, .. } = self;
        (!self.holds).then(|| format!("{figures}, so {otherwise}.{}", void(theorems)))
    }
}

/// The sentence that names theorems which no longer apply, after a space. It is empty for none.
pub fn void(theorems: &[&str]) -> String {
    match theorems {
        [] => String::new(),
        _ => format!(" These theorems no longer apply: {}.", theorems.join(", ")),
    }
}
