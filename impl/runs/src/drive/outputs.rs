//! The kinds of file that drives are written to.

use fieldproof_files::{Kind, Placement};
use fieldproof_inputs::scenario::{ScenarioFile, scenario_text};

use super::trace::HEADER;

/// The CSV of drives on a farm. That of 0.1.0 ends with `leg`, and later versions only add columns.
pub const TRACE: Kind = Kind::by_start("trace", |start| {
    start.split_once('\n').is_some_and(|(header, _)| {
        let added = HEADER.strip_prefix(header);
        header.contains(",leg") && added.is_some_and(|it| it.starts_with([',', '\n']))
    })
});

/// A saved scenario. Its checksum is in the description, since an unknown key is refused.
pub const SAVED_SCENARIO: Kind = Kind::sealed(
    "saved scenario",
    Placement { offset: |text| text.find("\",\n"), delimiters: [" (", ")"] },
    is_released_scenario,
);

/// The parameters beside a saved scenario.
pub const SAVED_PARAMS: Kind = Kind::sealed("saved vehicle", Placement::COMMENT, |_| false);

fn is_released_scenario(text: &str) -> bool {
    ScenarioFile::parse("", text).is_ok_and(|ScenarioFile { scenario, .. }| {
        scenario.description.starts_with("For the mission to ")
            && scenario_text(&scenario).is_ok_and(|spelt| spelt == text)
    })
}
