//! Turns, whole runs and masks, each judged by something that the planner has no part in.

mod campaign;
mod controller;
mod masks;
mod reachable;
mod runs;
mod turns;
