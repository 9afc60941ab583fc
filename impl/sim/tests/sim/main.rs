//! The simulator from outside, on farms that each test paints for itself.

mod contact;
mod corridor;
mod crop;
mod farm;
mod missions;
mod motion;
mod scan;
mod soil;
