//! Finds the features that a file calls an obstacle, an exclusion, a keep-out or a no-go.

use super::properties::{is_set, number};
use crate::feature::{Feature, excerpt};

/// The words that call a feature a keep-out, without spaces. All but the first close its ground.
const WORDS: [&str; 6] = ["obstacle", "exclusion", "excluded", "exclude", "keepout", "nogo"];
/// What may stand beside such a word and change nothing.
const FILLERS: [&str; 9] = ["", "s", "is", "zone", "zones", "area", "areas", "polygon", "polygons"];
/// With one of these a text says what a thing has or lacks, and not what it is.
const LINKS: [&str; 9] = ["no", "not", "non", "without", "free", "with", "has", "near", "fields"];
/// With one of these a key describes a keep-out.
const ATTRIBUTES: [&str; 8] = ["id", "nr", "type", "kind", "class", "category", "name", "reason"];
/// A text of more words than this is a remark, unless it starts as the name of a keep-out does.
const MAX_WORDS: usize = 6;

/// A name, a key or a value that calls a feature a keep-out.
pub struct Label {
    /// `obstacle` or `closed`.
    pub role: &'static str,
    /// The text that says so.
    pub by: String,
    /// Whether the label is just a word in the value of a property, which a role may overrule.
    pub is_passing: bool,
}

/// The label that makes a feature a keep-out, if any. The `shared` names, which hold all features,
/// count only if they say nothing else: a whole farm may well be saved as `new-obstacles.geojson`.
pub fn label(feature: &Feature, shared: &[String]) -> Option<Label> {
    let found = |role, by: &str, is_passing| Label { role, by: excerpt(by), is_passing };
    let of_holder = holders(feature).find_map(|name| {
        let role = if shared.contains(name) { exact_role(name) } else { role_within(name) };
        Some(found(role?, name, false))
    });
    let of_key = || {
        // A plural counts the obstacles of a field, and a number may be the area that they take.
        let mut keys = feature.keys().filter(|key| !key.ends_with('s') && is_set(feature, key));
        keys.find_map(|key| {
            let is_amount = number(&feature.word(key)).is_some_and(|number| number != 1.0);
            let describes = words(key).iter().any(|word| ATTRIBUTES.contains(&word.as_str()));
            let role =
                if describes { role_within(key) } else { exact_role(key).filter(|_| !is_amount) };
            Some(found(role?, key, false))
        })
    };
    let of_value = || {
        feature.keys().find_map(|key| {
            let value = feature.text(key)?;
            Some(found(role_within(value)?, value, key == "name" || exact_role(value).is_none()))
        })
    };
    of_holder.or_else(of_key).or_else(of_value)
}

/// The names of the layers, files and folders that hold each of some features.
pub fn shared_names(features: &[Feature]) -> Vec<String> {
    let is_shared = |name: &&String| features.iter().all(|one| holders(one).any(|it| it == *name));
    features.iter().take(1).flat_map(holders).filter(is_shared).cloned().collect()
}

fn holders(feature: &Feature) -> impl Iterator<Item = &String> {
    feature.parents.iter().chain([&feature.group])
}

/// The role of a text that is one of the words and nothing more.
pub fn exact_role(text: &str) -> Option<&'static str> {
    let words = words(text);
    let mut telling = words.iter().filter(|word| !FILLERS.contains(&word.as_str()));
    role(telling.next()?).filter(|_| telling.next().is_none())
}

/// The role of a short text that has one of the words.
fn role_within(text: &str) -> Option<&'static str> {
    let words = words(text);
    if words.len() > MAX_WORDS {
        return role(&words[0]).filter(|&role| role == "closed" && FILLERS.contains(&&*words[1]));
    }
    let is_linked = words.iter().any(|word| LINKS.contains(&word.as_str()));
    words.iter().find_map(|word| role(word)).filter(|_| !is_linked)
}

fn role(word: &str) -> Option<&'static str> {
    let is_it = |stem: &&str| word.strip_prefix(stem).is_some_and(|rest| FILLERS.contains(&rest));
    WORDS.into_iter().find(is_it).map(|stem| if stem == "obstacle" { stem } else { "closed" })
}

/// The words of a text in lower case, split at capitals too. `keep out` and `no go` are one each.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars().take(200) {
        if letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
        last = letter;
    }
    let spaced = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let joined = spaced.replace("keep out", "keepout").replace("no go", "nogo");
    joined.split(' ').map(String::from).collect()
}
