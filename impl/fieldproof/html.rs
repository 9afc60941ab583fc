//! The frame of a page that needs no network.

use fieldproof_harness::cases::printable;
use maud::{DOCTYPE, Markup, PreEscaped, html};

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
