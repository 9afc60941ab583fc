//! `fieldproof eval`

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::Args;
use fieldproof::checks::registry;
use fieldproof::harness::cases::{Line, Lines, Style};
use fieldproof::harness::subject::rust_answer;
use fieldproof::project;
use serde_json::json;

use crate::options::Common;
use crate::output::{self, Outcome};

#[derive(Args)]
pub struct Eval {
    /// Ask the Lean models, not the Rust
    #[arg(long)]
    lean: bool,
    /// Write each double as its 16 hex digits
    #[arg(long)]
    bits: bool,
}

impl Eval {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let oracle = self.lean.then(|| common.oracle(&project::here()?)).transpose()?;
        let style = if self.bits { Style::Bits } else { Style::Decimal };
        let mut lines = Lines::new(io::stdin().lock());
        let mut replies = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let (mut outcome, mut written) = (Outcome::Success, Ok(()));
        while let Some((number, text)) = lines.next() {
            let mut reply = match text.and_then(|text| Line::parse(registry(), &text)) {
                Ok(Line { case, .. }) => {
                    let of_lean = oracle.map(|oracle| oracle.answer(&case)).transpose()?;
                    of_lean.unwrap_or_else(|| rust_answer(&case)).json(case.function, style)
                }
                // The line still gets a reply, so that those after it keep their places.
                Err(cause) => {
                    outcome = Outcome::BadInput;
                    output::note(&format!("error: line {number}: {cause}"));
                    json!({ "error": format!("line {number}: {cause}") }).to_string()
                }
            };
            reply.push('\n');
            // A program that waits for each reply before its next case must not wait for ever.
            written = replies
                .write_all(reply.as_bytes())
                .and_then(|()| if lines.may_block() { replies.flush() } else { Ok(()) });
            if written.is_err() {
                break;
            }
        }
        output::unless_closed(written.and_then(|()| replies.flush()))?;
        Ok(outcome)
    }
}
