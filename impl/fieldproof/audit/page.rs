//! The audit as one HTML file that needs no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Audit, Changes, DOMAINS, Rule, Statement, Theorem, bare};

/// What a domain means to someone who knows no Lean.
fn meaning(domain: &str) -> &'static str {
    match domain {
        "binary64" => {
            "Holds for the 64-bit floating-point numbers that the vehicle computes with, rounding, NaN and infinities included."
        }
        "exact" => {
            "Holds for ideal numbers without rounding. The vehicle's numbers meet it only up to rounding."
        }
        _ => "Is about states, events and lists, and involves no rounding.",
    }
}

/// Text in which backticks mark code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// Names with commas between them, each a link if `prefix` starts the id of its target.
fn names(names: &[String], prefix: Option<&str>) -> Markup {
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

impl Audit {
    /// The whole report as a page.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (if self.ok { "" } else { "GATE RED: " }) "fieldproof audit" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    (self.head())
                    (self.overview())
                    @if let Some(changes) = &self.since { (since(changes)) }
                    section #limits {
                        h2 { "What is not proved" } (statements(self.not_proved))
                        h2 { "What is trusted" } (statements(self.trusted))
                    }
                    (self.evidence())
                    (self.theorem_list())
                    (self.rule_index())
                    (self.glossary())
                    script { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        page.into_string()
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
                    "A " em { "model" } " says, in the proof language Lean, what a part of the vehicle's logic must compute. "
                    "Each " em { "theorem" } " below is a claim about a model that a computer has checked for all inputs that its assumptions allow. "
                    "The vehicle runs a " em { "mirror" } " of each model in Rust, which is tested against it, among other ways on stored cases called " em { "goldens" } "."
                }
                nav {
                    a href="#overview" { "Overview" } a href="#limits" { "Limits" } a href="#evidence" { "Evidence" }
                    a href="#theorems" { "Theorems" } a href="#rules" { "Rules" } a href="#definitions" { "Definitions" }
                }
            }
        }
    }

    fn overview(&self) -> Markup {
        let rows = self.models().into_iter().map(Some).chain([None]);
        let counterexamples = self.theorems.iter().filter(|theorem| theorem.counterexample).count();
        html! {
            section #overview {
                h2 { "The models" }
                dl {
                    @for model in self.models() { dt { (model) } dd { (prose(&self.purpose(model).unwrap_or_default())) } }
                }
                h2 { "What is proved" }
                p {
                    (self.theorems.len()) " theorems are proved, and " (self.open.len()) " claims are open. "
                    (counterexamples) " of the theorems are counterexamples: they show that something one might expect does not hold."
                }
                table .counts {
                    tr { th { "Model" } @for domain in DOMAINS { th { (domain) } } }
                    @for model in rows {
                        tr { th { (model.unwrap_or("All")) } @for domain in DOMAINS { td { (self.count(model, domain)) } } }
                    }
                }
                dl { @for domain in DOMAINS { dt { span .tag.(domain) { (domain) } } dd { (meaning(domain)) } } }
                @if !self.open.is_empty() { h2 { "Open claims" } }
                @for open in &self.open {
                    article .open { h3 { code { (open.name) } } p { (prose(&open.reason)) } pre { (open.statement) } }
                }
            }
        }
    }

    fn evidence(&self) -> Markup {
        html! {
            section #evidence {
                h2 { "What was audited" }
                dl {
                    dt { "Commit" }
                    dd {
                        @if let Some(commit) = &self.commit { code { (commit) } } @else { "none: this is not a git checkout" }
                        @match self.dirty {
                            Some(true) => strong { ", with uncommitted changes" },
                            Some(false) => ", clean",
                            None => {}
                        }
                    }
                    dt { "Tools" } dd { "fieldproof " (self.version) ", " (self.toolchain) }
                    @for (name, hash) in &self.hashes { dt { "Hash of " (name) } dd { code { (hash) } } }
                }
                h2 { "The gate" }
                dl {
                    @for step in &self.gate.steps {
                        dt { span .tag.(if step.ok { "green" } else { "red" }) { (if step.ok { "ok" } else { "FAILED" }) } " " (step.name) }
                        dd { @if step.ok { (step.detail) } @else { pre { (step.detail) } } }
                    }
                }
                @if !self.campaigns.is_empty() { h2 { "Campaigns" } }
                @for campaign in &self.campaigns {
                    p .campaign.(if campaign.current && campaign.report.ok { "green" } else { "red" }) { (campaign.summary()) }
                    @for divergence in &campaign.report.divergences { pre { (divergence) } }
                }
            }
        }
    }

    fn theorem_list(&self) -> Markup {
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
                    span .tag.(theorem.domain) title=(meaning(&theorem.domain)) { (theorem.domain) }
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
        let mut used = self
            .definitions
            .iter()
            .filter(|used| theorem.definitions.contains(&used.name) && is_head(&used.name));
        let own = used.clone().find(|used| used.name == format!("{}.{head}", theorem.module));
        html! { @if let Some(definition) = own.or_else(|| used.next()) { ": " (prose(&definition.doc)) } }
    }

    fn rule_index(&self) -> Markup {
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

    fn glossary(&self) -> Markup {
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

fn statements(statements: &[Statement]) -> Markup {
    html! { dl { @for statement in statements { dt { (statement.subject) } dd { (statement.detail) } } } }
}

fn since(changes: &Changes) -> Markup {
    html! {
        section #since {
            h2 { "Changes since the earlier report" }
            dl {
                @if let Some(commit) = &changes.commit { dt { "Its commit" } dd { code { (commit) } } }
                dt { "Added" } dd { (names(&changes.added, Some("theorem-"))) }
                dt { "Removed" } dd { (names(&changes.removed, None)) }
                dt { "Restated" }
                dd {
                    @for restated in &changes.restated {
                        a href={ "#theorem-" (restated.name) } { code { (restated.name) } }
                        @if restated.was == restated.now { p { "A definition that it uses changed." } }
                        @else { pre { "was: " (restated.was) "\nnow: " (restated.now) } }
                    }
                    @if changes.restated.is_empty() { "none" }
                }
            }
        }
    }
}
