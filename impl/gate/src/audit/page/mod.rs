//! The audit as one HTML file that needs no network.

mod evidence;
mod markup;
mod plain;
mod theorems;

use fieldproof_files::Kind;
use fieldproof_files::html::is_page;
use maud::{Markup, PreEscaped, html};

use super::entries::DOMAINS;
use super::report::Audit;
use crate::manifest::Statement;
use evidence::since;
use markup::prose;
use plain::meaning;

/// The kind of the page's file.
pub const PAGE: Kind = Kind::by_start("audit page", |start| {
    is_page(start, "fieldproof audit") || is_page(start, "GATE RED: fieldproof audit")
});

impl Audit<'_> {
    /// The whole report as a page.
    pub fn html(&self) -> String {
        let title = if self.ok { "fieldproof audit" } else { "GATE RED: fieldproof audit" };
        let body = html! {
            (self.head())
            (self.overview())
            @if let Some(changes) = &self.since { (since(changes)) }
            section #limits {
                h2 { "What is not proved" } (statements(self.not_proved))
                h2 { "What is trusted" } (statements(self.trusted))
            }
            (self.evidence())
            section #words { h2 { "Words that the theorems use" } (statements(&self.wording.glossary)) }
            (self.theorem_list())
            (self.rule_index())
            (self.definition_list())
            script { (PreEscaped(include_str!("page.js"))) }
        };
        fieldproof_files::html::page(title, include_str!("page.css"), body)
    }

    fn head(&self) -> Markup {
        html! {
            header {
                @if self.ok {
                    p #verdict .green { strong { (self.gate.verdict()) } " The proofs hold, and the Rust gives the same bits as the models on each case that was tried." }
                } @else {
                    p #verdict .red {
                        strong { (self.gate.verdict()) } " This report does not vouch for the code. "
                        a href="#evidence" { "See why." }
                    }
                }
                h1 { "Audit of the safety logic" }
                p {
                    "A " em { "model" } " says, in the proof language Lean, what a part of the " (self.wording.product) "'s logic must compute. "
                    "Each " em { "theorem" } " below is a claim about a model that a computer has checked for all inputs that its assumptions allow. "
                    "The " (self.wording.product) " runs a " em { "mirror" } " of each model in Rust, which is tested against it, among other ways on stored cases called " em { "goldens" } ". "
                    "The " em { "gate" } " runs all these checks, and is green only if each one passes."
                }
                nav {
                    a href="#overview" { "Overview" } a href="#limits" { "Limits" } a href="#evidence" { "Evidence" }
                    a href="#words" { "Words" } a href="#theorems" { "Theorems" } a href="#rules" { "Rules" } a href="#definitions" { "Definitions" }
                }
            }
        }
    }

    fn overview(&self) -> Markup {
        let rows = self.models().into_iter().map(Some).chain([None]);
        let counterexamples = self.theorems.iter().filter(|theorem| theorem.counterexample).count();
        let featured = self.wording.featured_rule.and_then(|[name, heading, note]| {
            Some((self.rules.iter().find(|rule| rule.name == name)?, heading, note))
        });
        html! {
            section #overview {
                h2 { "The models" }
                dl {
                    @for model in self.models() { dt { (model) } dd { (prose(self.purposes.get(model).map_or("", |it| it))) } }
                }
                @if let Some((rule, heading, note)) = featured {
                    h2 { (heading) }
                    p { (note) }
                    pre { (rule.text.split_once('\n').map_or("", |(_, values)| values)) }
                }
                h2 { "What is proved" }
                p {
                    (self.theorems.len()) " theorems are proved, and " (self.open.len()) " claims are open. "
                    (counterexamples) " of the theorems are counterexamples: they show that something one might expect does not hold. "
                    "Each theorem is about one of three kinds of value."
                }
                dl { @for domain in DOMAINS { dt { span .tag.(domain) { (domain) } } dd { (meaning(domain, self.wording.product)) } } }
                table .counts {
                    tr { th { "Model" } @for domain in DOMAINS { th { (domain) } } }
                    @for model in rows {
                        tr { th { (model.unwrap_or("All")) } @for domain in DOMAINS { td { (self.count(model, domain)) } } }
                    }
                }
                @if !self.open.is_empty() { h2 { "Open claims" } }
                @for open in &self.open {
                    article .open { h3 { code { (open.name) } } p { (prose(&open.reason)) } pre { (open.statement) } }
                }
            }
        }
    }
}

fn statements(statements: &[Statement]) -> Markup {
    html! { dl { @for statement in statements { dt { (statement.subject) } dd { (prose(statement.detail)) } } } }
}
