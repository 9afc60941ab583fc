//! The theorems, the rules that they are about, and the definitions that they use.

use maud::{Markup, html};

use super::markup::{names, prose};
use super::plain::meaning;
use crate::audit::entries::{DOMAINS, Rule, Theorem, bare};
use crate::audit::report::Audit;

impl Audit<'_> {
    pub(super) fn theorem_list(&self) -> Markup {
        html! {
            section #theorems {
                h2 { "Theorems" }
                form #filters hidden {
                    input #search type="search" placeholder="Search theorems" aria-label="Search theorems";
                    select #model aria-label="Model" {
                        option value="" { "All models" }
                        @for model in self.models() { option { (model) } }
                    }
                    select #domain aria-label="Domain" {
                        option value="" { "All domains" }
                        @for domain in DOMAINS { option { (domain) } }
                    }
                    select #kind aria-label="Kind" {
                        option value="" { "All kinds" } option { "guarantee" } option { "counterexample" }
                    }
                }
                p #shown role="status" {}
                @for theorem in &self.theorems { (self.theorem(theorem)) }
            }
        }
    }

    fn theorem(&self, theorem: &Theorem) -> Markup {
        let kind = if theorem.counterexample { "counterexample" } else { "guarantee" };
        html! {
            article .theorem id={ "theorem-" (theorem.name) } data-model=(theorem.module) data-domain=(theorem.domain) data-kind=(kind) {
                h3 {
                    code { (theorem.name) } " " span .tag { (theorem.module) } " "
                    span .tag.(theorem.domain) title=(meaning(&theorem.domain, self.wording.product)) { (theorem.domain) }
                    @if theorem.counterexample { " " span .tag.counterexample { "counterexample" } }
                }
                p { (prose(&theorem.claim)) }
                details {
                    summary { "Statement, assumptions and sources" }
                    pre { (theorem.statement) }
                    dl {
                        dt { "Assumes" }
                        dd {
                            @for hypothesis in &theorem.hypotheses { div { code { (hypothesis) } (self.gloss(theorem, hypothesis)) } }
                            @if theorem.hypotheses.is_empty() { "nothing" }
                            @else if theorem.witnessed { em { "A checked example meets all of these." } }
                            @else { strong { "No example shows that these can be met." } }
                        }
                        @if !theorem.definitions.is_empty() { dt { "Definitions" } dd { (names(&theorem.definitions, Some("definition-"))) } }
                        dt { "Rules" } dd { (names(&theorem.rules, Some("rule-"))) }
                        dt { "Rust" } dd { (names(&theorem.rust, None)) }
                        dt { "Goldens" } dd { (names(&theorem.goldens, None)) }
                        dt { "Axioms" } dd { (names(&theorem.axioms, None)) }
                        dt { "Source" } dd { code { (theorem.source) } }
                    }
                }
            }
        }
    }

    /// The plain words of the named predicate that a hypothesis starts with.
    fn gloss(&self, theorem: &Theorem, hypothesis: &str) -> Markup {
        let head = hypothesis.split_whitespace().next().unwrap_or_default();
        let is_head = |name: &str| name == head || name.ends_with(&format!(".{head}"));
        let used = self.definitions.iter().filter(|used| theorem.definitions.contains(&used.name));
        let mut used = used.filter(|used| is_head(&used.name));
        let own = used.clone().find(|used| used.name == format!("{}.{head}", theorem.module));
        html! { @if let Some(definition) = own.or_else(|| used.next()) { ": " (prose(&definition.doc)) } }
    }

    pub(super) fn rule_index(&self) -> Markup {
        html! {
            section #rules {
                h2 { "Rules of the models" }
                p { "Each definition of a model, with its mirror and the theorems about it." }
                @for model in self.rules.chunk_by(|a, b| a.module == b.module) {
                    h3 { (model[0].module) }
                    table { @for rule in model { (rule_row(rule)) } }
                }
            }
        }
    }

    pub(super) fn definition_list(&self) -> Markup {
        html! {
            section #definitions {
                h2 { "Definitions that the statements use" }
                table {
                    @for definition in &self.definitions {
                        tr id={ "definition-" (definition.name) } {
                            th { code { (definition.name) } }
                            td { (prose(&definition.doc)) (lean_text(&definition.source, &definition.text)) }
                        }
                    }
                }
            }
        }
    }
}

fn lean_text(source: &str, text: &str) -> Markup {
    html! { details .lean { summary { (source) } pre { (text) } } }
}

fn rule_row(rule: &Rule) -> Markup {
    html! {
        tr id={ "rule-" (rule.name) } {
            th { code { (bare(&rule.name)) } div .mirror { (rule.rust.as_deref().unwrap_or("no mirror")) } }
            td {
                (prose(&rule.doc))
                div {
                    @if !rule.theorems.is_empty() { "Theorems: " (names(&rule.theorems, Some("theorem-"))) }
                    @else if !rule.covered_through.is_empty() { "Covered as a part of " (names(&rule.covered_through, Some("rule-"))) }
                    @else { strong { "No theorem: it is only tested." } }
                }
                (lean_text(&rule.source, &rule.text))
            }
        }
    }
}
