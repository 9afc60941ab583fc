//! What is proved, about what, and on which assumptions. It is read from Lean's environment.

mod changes;
mod collect;
mod entries;
mod evidence;
mod page;
mod report;

pub use changes::{ChangedRule, Changes, Earlier, Restated};
pub use entries::{DOMAINS, Definition, Open, Rule, Theorem};
pub use evidence::Evidence;
pub use page::PAGE;
pub use report::Audit;
