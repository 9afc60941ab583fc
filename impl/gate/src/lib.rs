//! The [`gate`], the [`export`] of goldens and the [`audit`], for any project.
//!
//! A [`Manifest`] describes the project, and a [`Project`] adds its files as they are on disk.

pub mod audit;
pub mod export;
pub mod gate;
pub mod manifest;
mod project;
pub mod statements;

pub use manifest::Manifest;
pub use project::Project;
