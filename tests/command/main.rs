//! End-to-end tests of the command, on real Lean.
#![cfg(unix)]

mod audit;
mod cases;
mod common;
mod driving_samples;
mod electric;
mod evaluate;
mod export;
mod faults;
mod gate;
mod guard;
mod held_karp;
mod hunt;
mod install;
mod layers;
mod logs;
mod map;
mod objects;
mod orchard;
mod output;
mod overwriting;
mod owner;
mod params;
mod plan;
mod ports;
mod rebuild;
mod released;
mod routes;
mod run;
mod shadow;
mod skills;
