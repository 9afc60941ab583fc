//! The pages of the manual that hold Rust, which `cargo test` runs.

#[doc = include_str!("../../docs/fleet.md")]
mod fleet {}

#[doc = include_str!("../../docs/maps.md")]
mod maps {}

#[doc = include_str!("../../docs/reference/chunks.md")]
mod chunks {}

#[doc = include_str!("../../docs/reference/logs.md")]
mod logs {}
