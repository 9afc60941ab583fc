//! What a file says of a lane beside its line: who may drive it, in which direction and how fast.

use fieldproof_map::survey::{Access, Lane, Surface};
use geo::LineString;

use super::properties::{is_set, max_speed_mps, property};
use crate::feature::Feature;

/// The directions in which a lane may be driven.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    Both,
    AsDrawn,
    Reversed,
}

/// A lane without its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneRole {
    pub width_m: f64,
    pub surface: Surface,
    pub is_measured: bool,
    pub access: Access,
    direction: Direction,
    max_speed_mps: Option<f64>,
}

impl LaneRole {
    /// The rules of a feature, with the width, surface and access that it has where it gives none.
    pub fn of(it: &Feature, width_m: f64, surface: Surface, usual: Access) -> Result<Self, String> {
        let access = match access(it) {
            Some(Access::No) if usual != Access::Own => Access::NoOnRoad,
            given => given.unwrap_or(usual),
        };
        let (direction, max_speed_mps) = (direction(it)?, max_speed_mps(it)?);
        Ok(Self { width_m, surface, is_measured: false, access, direction, max_speed_mps })
    }

    /// Takes over the width that was given, if one was.
    pub fn measured(self, width_m: Option<f64>) -> Self {
        Self { width_m: width_m.unwrap_or(self.width_m), is_measured: width_m.is_some(), ..self }
    }

    pub fn along(self, mut centre: LineString) -> Lane {
        let Self { width_m, surface, is_measured, access, direction, max_speed_mps } = self;
        if direction == Direction::Reversed {
            centre.0.reverse();
        }
        let is_oneway = direction != Direction::Both;
        Lane { centre, width_m, surface, is_measured, access, is_oneway, max_speed_mps }
    }
}

/// Who may drive a lane, if a feature says. The most specific key decides, as in OpenStreetMap.
pub fn access(feature: &Feature) -> Option<Access> {
    let words = ["agricultural", "motor_vehicle", "vehicle", "access"].map(|key| feature.word(key));
    match words.iter().find(|word| !word.is_empty())?.as_str() {
        "no" | "false" | "closed" => Some(Access::No),
        "public" => Some(Access::Public),
        "private" => Some(Access::Own),
        _ => None,
    }
}

/// Whether a gate or a bridge is locked, or otherwise closed to the vehicle.
pub fn is_locked(feature: &Feature) -> bool {
    is_set(feature, "locked") || access(feature) == Some(Access::No)
}

fn direction(feature: &Feature) -> Result<Direction, String> {
    // Geofabrik writes the first letters of from, to and both.
    let has_letters = feature.text("fclass").is_some();
    let parse = |word: &str| match word {
        "f" if has_letters => Some(Direction::AsDrawn),
        "t" if has_letters => Some(Direction::Reversed),
        "yes" | "y" | "true" | "t" | "1" | "forward" => Some(Direction::AsDrawn),
        "-1" | "reverse" | "backward" => Some(Direction::Reversed),
        "b" | "both" | "reversible" | "alternating" => Some(Direction::Both),
        _ => (!is_set(feature, "oneway")).then_some(Direction::Both),
    };
    let is_round = feature.word("junction") == "roundabout";
    let usual = if is_round { Direction::AsDrawn } else { Direction::Both };
    Ok(property(feature, "oneway", parse, "yes, no or -1")?.unwrap_or(usual))
}
