//! The examples at the end of each command's help. `ci/test_manual.py` runs them.

use clap::Command;

/// A paragraph for each command, below its name in brackets.
const EXAMPLES: &str = include_str!("examples.txt");

pub fn added_to(program: Command) -> Command {
    program.mut_subcommands(|command| added_below("", command))
}

fn added_below(parents: &str, command: Command) -> Command {
    let name = format!("{parents}{}", command.get_name());
    let heading = format!("[{name}]\n");
    match EXAMPLES.split("\n\n").find_map(|paragraph| paragraph.strip_prefix(&heading)) {
        Some(lines) => {
            command.after_help(format!("Examples:\n  {}", lines.trim_end().replace('\n', "\n  ")))
        }
        None => command.mut_subcommands(|inner| added_below(&format!("{name} "), inner)),
    }
}
