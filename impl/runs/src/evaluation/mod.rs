//! An evaluation in words, tables and a page.

mod page;
mod plot;
mod report;
pub mod shards;
pub mod tables;
mod verdicts;

pub use page::PAGE;
pub use report::{FORMAT, Farm, Report};
pub use verdicts::Verdict;
