//! Help with the command line: the examples of each command, and `fieldproof completions`.

use anyhow::Result;
use clap::Command;

use crate::output::{self, Outcome};

/// A paragraph for each command, below its name in brackets. `ci/test_manual.py` runs them.
const EXAMPLES: &str = include_str!("examples.txt");

pub fn with_examples(program: Command) -> Command {
    program.mut_subcommands(|command| add_examples("", command))
}

fn add_examples(parents: &str, command: Command) -> Command {
    let name = format!("{parents}{}", command.get_name());
    let heading = format!("[{name}]\n");
    match EXAMPLES.split("\n\n").find_map(|paragraph| paragraph.strip_prefix(&heading)) {
        Some(lines) => {
            command.after_help(format!("Examples:\n  {}", lines.trim_end().replace('\n', "\n  ")))
        }
        None => command.mut_subcommands(|inner| add_examples(&format!("{name} "), inner)),
    }
}

pub fn print_completions(shell: clap_complete::Shell, mut program: Command) -> Result<Outcome> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "fieldproof", &mut script);
    output::print(str::from_utf8(&script)?.trim_end())?;
    Ok(Outcome::Success)
}
