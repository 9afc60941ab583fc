//! What was audited, how the gate came out, and what changed since an earlier report.

use maud::{Markup, html};

use super::markup::{names, prose};
use super::plain::question;
use crate::audit::changes::Changes;
use crate::audit::report::Audit;

impl Audit<'_> {
    pub(super) fn evidence(&self) -> Markup {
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
                        dd {
                            (question(&step.name))
                            @if step.ok { div .detail { (step.detail) } } @else { pre { (step.detail) } }
                        }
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
}

pub(super) fn since(changes: &Changes) -> Markup {
    html! {
        section #since {
            h2 { "Changes since the earlier report" }
            dl {
                @if let Some(commit) = &changes.commit { dt { "Its commit" } dd { code { (commit) } } }
                dt { "Changed in the models" }
                dd {
                    @for rule in &changes.changed_rules {
                        code { (rule.name) } pre { "was: " (rule.was) "\nnow: " (rule.now) }
                    }
                    @if changes.changed_rules.is_empty() { "none" }
                }
                dt { "Added" } dd { (names(&changes.added, Some("theorem-"))) }
                dt { "Removed" } dd { (names(&changes.removed, None)) }
                dt { "Restated" }
                dd {
                    @for restated in &changes.restated {
                        a href={ "#theorem-" (restated.name) } { code { (restated.name) } }
                        @let [then, now] = &restated.claims;
                        @if then != now { p { "It claimed: " (prose(then)) } }
                        p { "It claims: " (prose(now)) }
                        @if restated.was == restated.now { p { "A definition that it uses changed." } }
                        @else { pre { "was: " (restated.was) "\nnow: " (restated.now) } }
                    }
                    @if changes.restated.is_empty() { "none" }
                }
            }
        }
    }
}
