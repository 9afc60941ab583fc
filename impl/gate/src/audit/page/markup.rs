//! Small pieces of HTML that the sections share.

use maud::{Markup, html};

/// Text in which backticks mark code.
pub(super) fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// Names with commas between them, each a link if `prefix` starts the id of its target.
pub(super) fn names(names: &[String], prefix: Option<&str>) -> Markup {
    html! {
        @for (index, name) in names.iter().enumerate() {
            @if index > 0 { ", " }
            @match prefix {
                Some(prefix) => a href={ "#" (prefix) (name) } { code { (name) } },
                None => code { (name) },
            }
        }
        @if names.is_empty() { "none" }
    }
}
