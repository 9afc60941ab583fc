//! fieldproof for C and C++. `docs/c.md` is the manual, and `include/fieldproof.h` is generated from
//! these files, comments included.
//!
//! Only `memory.rs` reads raw pointers. Elsewhere a pointer is an `Option` of a reference or a box.

mod checked;
mod controller;
mod errors;
mod farm;
mod fleet;
mod hindrance;
mod memory;
mod output;
mod reading;
mod route;
mod simulation;
mod skill;
mod watchdog;
