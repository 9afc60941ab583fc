//! Drives on made-up ground and on whole farms.

mod attacks;
mod chain;
mod chunk_missions;
mod chunks;
mod common;
mod contract;
mod controller;
mod costs;
mod detours;
mod episodes;
mod evaluation;
mod farms;
mod following;
mod guard;
mod objects;
mod planning;
mod policies;
mod queue;
mod scenarios;
mod sensors;
mod skills;
mod sweep;
mod tracking;
mod zones;
