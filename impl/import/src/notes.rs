//! What the user is told of an import: what was assumed, repaired or ignored, and whom to credit.

use crate::feature::excerpt;

/// How many cases a sentence names.
const EXAMPLES: usize = 5;

#[derive(Default)]
pub struct Notes {
    /// The first attribution that a file gives.
    pub credit: Option<String>,
    kinds: Vec<Note>,
}

struct Note {
    what: &'static str,
    count: usize,
    /// Up to one more than a sentence names, which shows that there are more.
    examples: Vec<String>,
}

impl Notes {
    /// Counts a case, which reads as "`what`: 3 (`example`, ...)."
    pub fn count(&mut self, what: &'static str, example: &str) {
        let index = self.kinds.iter().position(|note| note.what == what).unwrap_or_else(|| {
            self.kinds.push(Note { what, count: 0, examples: Vec::new() });
            self.kinds.len() - 1
        });
        let (Note { count, examples, .. }, example) = (&mut self.kinds[index], excerpt(example));
        *count += 1;
        if !example.is_empty() && examples.len() <= EXAMPLES && !examples.contains(&example) {
            examples.push(example);
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |Note { what, count, examples }: &Note| match examples.len() {
            0 => format!("{what}: {count}."),
            1..=EXAMPLES => format!("{what}: {count} ({}).", examples.join(", ")),
            _ => format!("{what}: {count} ({} and more).", examples[..EXAMPLES].join(", ")),
        };
        self.kinds.iter().map(sentence).collect()
    }
}
