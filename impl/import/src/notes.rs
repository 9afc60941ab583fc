//! What was assumed, mended or ignored, summed up by kind.

/// How many cases a sentence names.
const EXAMPLES: usize = 5;

#[derive(Debug, Default)]
pub struct Notes(Vec<Note>);

#[derive(Debug)]
struct Note {
    what: &'static str,
    count: usize,
    examples: Vec<String>,
    has_more: bool,
}

impl Notes {
    /// Counts a case, which reads as "`what`: 3 (`example`, ...)."
    pub fn count(&mut self, what: &'static str, example: &str) {
        let index = self.0.iter().position(|note| note.what == what).unwrap_or_else(|| {
            self.0.push(Note { what, count: 0, examples: Vec::new(), has_more: false });
            self.0.len() - 1
        });
        let note = &mut self.0[index];
        note.count += 1;
        let example = crate::feature::excerpt(example);
        if !example.is_empty() && !note.examples.contains(&example) {
            note.has_more = note.examples.len() == EXAMPLES;
            if !note.has_more {
                note.examples.push(example);
            }
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = |Note { what, count, examples, has_more }: &Note| {
            let more = if *has_more { " and more" } else { "" };
            match examples.join(", ").as_str() {
                "" => format!("{what}: {count}."),
                examples => format!("{what}: {count} ({examples}{more})."),
            }
        };
        self.0.iter().map(sentence).collect()
    }
}
