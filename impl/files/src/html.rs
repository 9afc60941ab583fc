//! The frame of a page that needs no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::words::{has_pieces, printable};

/// A whole page. The style sheet is our own, and is taken as it is.
pub fn page(title: &str, style: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    printable(&page.into_string())
}

/// Whether a text starts as a [`page`] does whose title starts with some words.
pub fn is_page(start: &str, title: &str) -> bool {
    let head = "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">";
    has_pieces(start, head, &[&format!("<title>{title}"), "</title><style>:root { color: #1d2327;"])
}
