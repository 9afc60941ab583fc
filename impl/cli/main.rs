//! The command `fieldproof`. Each subcommand parses its arguments, calls the library and prints.

mod allocator;
mod audit;
mod check;
mod corpus;
mod drawings;
mod eval;
mod evaluate;
mod export;
mod functions;
mod help;
mod hunt;
mod map;
mod options;
mod orchard;
mod orchard_options;
mod output;
mod params;
mod pin;
mod plan;
mod replay;
mod run;
mod run_report;
mod shadow;
mod skills;
mod skills_script;
mod traffic;
mod traffic_replay;
mod traffic_report;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use fieldproof::description::ParamsFile;

use crate::output::Outcome;

/// Checks that a field robot's safety code computes what its proved Lean models say, bit for bit.
#[derive(Parser)]
#[command(
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  fieldproof verify                    # the gate
  fieldproof run F39 --svg drive.svg   # a mission on the built-in farm
  fieldproof help hunt                 # the options and examples of a command

Exit status: 0 all is well, 1 a finding, 2 bad usage or input, 130 interrupted.

Environment:
  FIELDPROOF_LEAN   An existing Lean toolchain: the folder that holds bin/lean
  FIELDPROOF_CACHE  Where Lean is installed, the models are built and costs are kept
  NO_COLOR          Print no colours"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: options::Common,
}

#[derive(Subcommand)]
enum Command {
    /// Run the gate: proofs, axioms, fresh goldens, replay and a short campaign
    Verify(verify::Verify),
    /// Regenerate the goldens from Lean, and say what changed
    Export(export::Export),
    /// Answer cases from standard input, one JSON line each
    Eval(eval::Eval),
    /// Replay the goldens on the Rust or on a port. It needs no Lean
    Check(check::Check),
    /// Compare the Rust or a port with Lean on generated cases
    Hunt(hunt::Hunt),
    /// Merge the JSON reports of a campaign's shards
    Merge(hunt::Merge),
    /// Save cases of your own, or a fuzzer's crash, with Lean's answers
    Pin(pin::Pin),
    /// Report what is proved, about what, and on which assumptions
    Audit(audit::Audit),
    /// List the checked functions and their fields
    Functions(functions::Functions),
    /// Write the goldens as seeds for the fuzz targets
    Corpus(corpus::Corpus),
    /// Make the loops and the lanes of a farm from its boundaries, and draw them
    Map(map::Map),
    /// Find the best tour of some fields, or judge a plan from elsewhere
    Plan(plan::Plan),
    /// Plan, drive and score missions, and let Lean check each decision
    Run(Box<run::Drive>),
    /// Compute each decision of a log again, in Rust or with Lean
    Replay(replay::Replay),
    /// Drive by skills, from a script or for a planner that talks JSON lines
    Skills(Box<skills::Skills>),
    /// Drive generated scenarios and attacks on random vehicles, and count the contacts
    Traffic(Box<traffic::Traffic>),
    /// Judge a policy on whole missions: the protocol, its acceptance rules, and the suite
    Evaluate(evaluate::Evaluate),
    /// Cover an orchard aisle by aisle, plan one headland turn, or write masks for Nav2
    #[command(subcommand)]
    Orchard(Box<orchard::Command>),
    /// Print the parameters of the vehicle and the task, as a file to edit
    Params(ParamsFile),
    /// Print the script that completes commands and options in a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

fn run(Arguments { command, common }: Arguments) -> Result<Outcome> {
    if let Some(threads) = common.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match command {
        Command::Verify(command) => command.run(&common),
        Command::Export(command) => command.run(&common),
        Command::Eval(command) => command.run(&common),
        Command::Check(command) => command.run(&common),
        Command::Hunt(command) => command.run(&common),
        Command::Merge(command) => command.run(&common),
        Command::Pin(command) => command.run(&common),
        Command::Audit(command) => command.run(&common),
        Command::Functions(command) => command.run(&common),
        Command::Corpus(command) => command.run(&common),
        Command::Map(command) => command.run(&common),
        Command::Plan(command) => command.run(&common),
        Command::Run(command) => command.run(&common),
        Command::Replay(command) => command.run(&common),
        Command::Skills(command) => command.run(&common),
        Command::Traffic(command) => command.run(&common),
        Command::Evaluate(command) => command.run(&common),
        Command::Orchard(command) => command.run(&common),
        Command::Params(file) => params::print(file.path.as_deref(), &common),
        Command::Completions { shell } => help::print_completions(shell, Arguments::command()),
    }
}

fn main() -> ExitCode {
    let matches = help::with_examples(Arguments::command()).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = run(arguments).unwrap_or_else(|error| {
        output::note(&format!("error: {error:#}"));
        match error.downcast_ref() {
            // A model or a proof that does not build is a finding, not a mistake of the user.
            Some(fieldproof::lean::Error::Failed { .. }) => Outcome::Finding,
            _ => Outcome::BadInput,
        }
    });
    ExitCode::from(outcome as u8)
}
