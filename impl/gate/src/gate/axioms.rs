//! Refuses whatever would make a proof worthless, or about other code than the code that runs.

use lean_export::inventory::{Offence, module_path};
use lean_export::{Inventory, Package};

use super::finding::{Finding, unchecked};

/// Lean's environment does not keep an `example` or a local attribute, so the text is read too.
const FORBIDDEN: [&str; 9] = [
    "sorry",
    "admit",
    "native_decide",
    "bv_decide",
    "implemented_by",
    "extern",
    "csimp",
    "unsafe",
    "skipKernelTC",
];

pub(super) fn check(spec: &Package, inventory: Option<&Inventory>) -> (String, Vec<Finding>) {
    let modules = || spec.files.0.keys().filter(|path| path.ends_with(".lean"));
    let mut findings = Vec::new();
    for path in modules() {
        for (line, word) in forbidden_words(spec.files.text(path).unwrap_or_default()) {
            findings.push(Finding::in_spec(path, Some(line), format!("`{word}` is not allowed")));
        }
    }
    let Some(inventory) = inventory else {
        findings.push(Finding::general(unchecked("the proofs")));
        return (String::new(), findings);
    };
    for Offence { name, module, cause } in &inventory.offences {
        findings.push(Finding::in_spec(&module_path(module), None, format!("`{name}` {cause}")));
    }
    for path in modules() {
        let mut found = |cause| findings.push(Finding::in_spec(path, None, cause));
        match inventory.imports.iter().find(|(module, _)| module_path(module) == *path) {
            None => found("nothing imports this file, so Lean does not check it".into()),
            Some((_, imports)) if spec.is_model(path) => {
                let proofs = imports.iter().filter(|import| spec.is_proof(&module_path(import)));
                proofs.for_each(|proof| found(format!("a model may not import the proof {proof}")));
            }
            Some(_) => {}
        }
    }
    ("none but propext, Classical.choice and Quot.sound, and no code swapped".into(), findings)
}

/// Each forbidden word outside comments and strings, with its line.
pub fn forbidden_words(source: &str) -> Vec<(usize, &'static str)> {
    let code = without_prose(source);
    let lines = (1..).zip(code.lines());
    let words = lines.flat_map(|(number, line)| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_').map(move |word| (number, word))
    });
    let forbidden = |word: &str| FORBIDDEN.into_iter().find(|&known| known == word);
    words.filter_map(|(number, word)| Some((number, forbidden(word)?))).collect()
}

/// The source with only the line ends left of its comments and strings.
fn without_prose(source: &str) -> String {
    #[derive(Clone, Copy)]
    enum Inside {
        Code,
        Line,
        Block(usize),
        Text,
    }
    let (mut code, mut inside, mut chars) =
        (String::new(), Inside::Code, source.chars().peekable());
    while let Some(c) = chars.next() {
        let mut then = |next: char| chars.next_if_eq(&next).is_some();
        inside = match (inside, c) {
            (Inside::Code, '/') if then('-') => Inside::Block(1),
            (Inside::Code, '-') if then('-') => Inside::Line,
            (Inside::Code, '\'') if then('"') => Inside::Code,
            (Inside::Code, '"') => Inside::Text,
            (Inside::Block(depth), '/') if then('-') => Inside::Block(depth + 1),
            (Inside::Block(1), '-') if then('/') => Inside::Code,
            (Inside::Block(depth), '-') if then('/') => Inside::Block(depth - 1),
            (Inside::Text, '\\') if then('"') || then('\\') => Inside::Text,
            (Inside::Line, '\n') | (Inside::Text, '"') => Inside::Code,
            _ => inside,
        };
        code.push(if matches!(inside, Inside::Code) || c == '\n' { c } else { ' ' });
    }
    code
}

#[cfg(test)]
mod tests {
    use super::forbidden_words;

    #[test]
    fn forbidden_words_count_in_code_but_not_in_comments_or_strings() {
        let prose = "/- sorry /- nested -/ extern -/ def a := \"\\\" csimp\" -- admit\ndef sorry_free := '\"'\n";
        assert_eq!(forbidden_words(prose), []);
        let code = format!("{prose}example : False := by sorry\nattribute [local csimp] a\n");
        assert_eq!(forbidden_words(&code), [(3, "sorry"), (4, "csimp")]);
    }
}
