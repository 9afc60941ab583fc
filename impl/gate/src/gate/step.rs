//! The steps of the gate, and their verdict.

use lean_export::Inventory;
use serde::Serialize;

use super::finding::Finding;

/// The verdict of the gate.
#[derive(Serialize)]
pub struct Gate {
    /// Whether each step passed.
    pub ok: bool,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// What Lean listed, if the proofs built.
    #[serde(skip)]
    pub inventory: Option<Inventory>,
}

impl Gate {
    /// Adds a further step.
    pub fn push(&mut self, step: Step) {
        self.ok &= step.ok;
        self.steps.push(step);
    }

    /// One sentence, with the names of the steps that failed.
    pub fn verdict(&self) -> String {
        if self.ok {
            return "The gate is green.".into();
        }
        let failed = self.steps.iter().filter(|step| !step.ok).map(|step| &*step.name);
        format!("The gate is red. Failed: {}.", Vec::from_iter(failed).join(", "))
    }
}

/// One check of the gate.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// The step's short name.
    pub name: String,
    /// Whether the step ran and found nothing.
    pub ok: bool,
    /// What the step checked, or each thing that it found.
    pub detail: String,
    /// What the step found, with places.
    pub findings: Vec<Finding>,
}

impl Step {
    /// A step that has passed if it has no findings. `checked` then says what it checked.
    pub fn new(name: &str, checked: String, findings: Vec<Finding>) -> Self {
        let found: Vec<String> = findings.iter().map(Finding::to_string).collect();
        let detail = if found.is_empty() { checked } else { found.join("\n") };
        Self { name: name.into(), ok: found.is_empty(), detail, findings }
    }
}
