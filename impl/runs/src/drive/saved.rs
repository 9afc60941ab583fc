//! The kinds of file in which a scenario and its parameters are saved.

use fieldproof_files::{Kind, Placement};
use fieldproof_inputs::scenario::{ScenarioFile, scenario_text};

/// A saved scenario. Its checksum is in the description, since an unknown key is refused.
pub const SAVED_SCENARIO: Kind = Kind::sealed(
    "saved scenario",
    Placement { offset: |text| text.find("\",\n"), delimiters: [" (", ")"] },
    is_released_scenario,
);

/// The parameters beside a saved scenario.
pub const SAVED_PARAMS: Kind = Kind::sealed("saved vehicle", Placement::COMMENT, |_| false);

/// Version 0.1.0 wrote no checksum, so its files are known by their exact form.
fn is_released_scenario(text: &str) -> bool {
    ScenarioFile::parse("", text).is_ok_and(|ScenarioFile { scenario, .. }| {
        scenario.description.starts_with("For the mission to ")
            && scenario_text(&scenario).is_ok_and(|spelt| spelt == text)
    })
}
