//! The Rust side of `ci/benchmark`.

#[path = "../../impl/cli/allocator.rs"]
mod allocator;
mod arrays;
mod chunk;
mod common;
mod fleet;
mod hunt;
mod jobs;
mod log;
mod map;
mod orchard;
mod plan;
mod sweep;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Topic {
    Arrays {
        inputs: PathBuf,
    },
    Campaigns,
    Chunks,
    Fleet {
        farms: Vec<PathBuf>,
        /// A Python that has ir-sim
        #[arg(long)]
        peer: Option<PathBuf>,
    },
    Job {
        name: String,
        size: usize,
    },
    Logs,
    Maps {
        farms: Vec<PathBuf>,
    },
    Orchards,
    Planner {
        /// The source of a solver in C
        peer: String,
    },
}

fn main() -> Result<()> {
    match Topic::parse_from(std::env::args().filter(|argument| argument != "--bench")) {
        Topic::Arrays { inputs } => arrays::run(&inputs),
        Topic::Campaigns => hunt::run(),
        Topic::Chunks => chunk::run(),
        Topic::Fleet { farms, peer } => fleet::run(farms, peer),
        Topic::Job { name, size } => jobs::run(&name, size).map(|result| println!("{result}")),
        Topic::Logs => log::run(),
        Topic::Maps { farms } => map::run(&farms),
        Topic::Orchards => orchard::run(),
        Topic::Planner { peer } => plan::run(&peer),
    }
}
