//! One turn on its own: the first of the ladder that fits some room.

use std::f64::consts::FRAC_PI_2;

use fieldproof_map::Pose;
use fieldproof_onboard::orchard::{Block, ENTRY_M, Turn};
use fieldproof_sim::params::within;

use crate::error::Error;
use crate::machine::{Machine, ladder};

/// The aisles that stand to each side of the turn's own.
const BESIDE: usize = 2;
const ROW_LENGTH_M: f64 = 6.0;

/// A turn out of some rows that end at `y = 0` of the map. The machine leaves them northwards at
/// `x = 0`. The room alone chooses the turn, as if no tree stood there.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The first turn that fits, if one does.
    pub turn: Option<Turn>,
    /// Whether the padded body stays off the tree lines, the entry and the exit included.
    pub clears_trees: bool,
    pub(crate) block: Block,
    pub(crate) machine: Machine,
    pub(crate) offset_m: f64,
    pub(crate) room_m: f64,
    /// On the map, each with whether the machine goes backwards.
    pub(crate) track: Vec<(Pose, bool)>,
}

impl Trial {
    /// Tries the ladder. The rows are as near to a pitch apart as the offset allows.
    pub fn new(machine: &Machine, offset_m: f64, room_m: f64, pitch_m: f64) -> Result<Self, Error> {
        machine.check()?;
        within("the offset", offset_m, -1000.0..=1000.0)?;
        within("the room", room_m, -1e6..=1e6)?;
        within("the pitch", pitch_m, 0.5..=30.0)?;
        let apart = (offset_m.abs() / pitch_m).round();
        let pitch_m = if apart > 0.0 { offset_m.abs() / apart } else { pitch_m };
        let aisle = BESIDE + if offset_m < 0.0 { apart as usize } else { 0 };
        let block = Block {
            aisles: apart as usize + 1 + 2 * BESIDE,
            pitch_m,
            row_length_m: ROW_LENGTH_M,
            headland_m: 50.0,
            origin: [aisle as f64 * pitch_m, -ROW_LENGTH_M],
            heading_deg: 90.0,
            ..Block::default()
        };
        let (turn, params) = (ladder(machine, offset_m, room_m).next(), machine.params()?);
        let clears_trees = turn.is_some_and(|turn| turn.clears_trees(&block, &params, aisle));
        let mut track = vec![(Pose { yaw: FRAC_PI_2, ..Pose::default() }, false)];
        for segment in turn.iter().flat_map(|turn| turn.with_straights(ENTRY_M)) {
            let (start, steps) = (track[track.len() - 1].0, (segment.length_m.abs() / 0.25).ceil());
            let lengths = (1..=steps as u32).map(|step| segment.length_m * f64::from(step) / steps);
            track.extend(lengths.map(|m| (start.advance(segment.curvature, m), m < 0.0)));
        }
        Ok(Self { turn, clears_trees, block, machine: *machine, offset_m, room_m, track })
    }
}

impl std::fmt::Display for Trial {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Some(Turn { kind, radius_m, reach_m, length_m, .. }) = self.turn else {
            return write!(formatter, "none: no turn of the ladder fits.");
        };
        let trees = if self.clears_trees { "clears" } else { "does not clear" };
        write!(
            formatter,
            "{kind}: radius {radius_m:.6} m, reach {reach_m:.6} m, length {length_m:.6} m. \
             The padded body {trees} rows that are {:.2} m apart.",
            self.block.pitch_m
        )
    }
}

impl serde::Serialize for Trial {
    /// With no turn, the kind is `none` and the numbers are null.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut keys = serializer.serialize_struct("Trial", 5)?;
        let kind = self.turn.map_or("none".into(), |turn| turn.kind.to_string());
        keys.serialize_field("kind", &kind)?;
        keys.serialize_field("radius_m", &self.turn.map(|turn| turn.radius_m))?;
        keys.serialize_field("reach_m", &self.turn.map(|turn| turn.reach_m))?;
        keys.serialize_field("length_m", &self.turn.map(|turn| turn.length_m))?;
        keys.serialize_field("clears_trees", &self.clears_trees)?;
        keys.end()
    }
}
