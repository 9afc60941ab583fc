//! Drives a vehicle by skills, as a planner above it gives them.
//!
//! The [`Server`] holds the rules: it chooses the course, limits each step's control request, and
//! judges the result. A [`Controller`](crate::Controller) runs it. A new skill is a
//! variant of [`Skill`], and a kind of work of the server.

pub(crate) mod event;
mod hold;
mod itinerary;
pub(crate) mod server;
pub(crate) mod skill;

pub use event::{Code, Counterexample, Details, Ended, Event, Happening, Route};
pub use server::{BRAKING_LIMIT_STEPS, Server};
pub use skill::{Settings, Skill};
