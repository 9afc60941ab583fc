//! One turn on its own: the first of the ladder that fits some room.

use fieldproof_map::Pose;
use fieldproof_map::line::Station;
use fieldproof_sim::params::within;

use crate::block::Gate;
use crate::grid::Grid;
use crate::ladder::STEP_M;
use crate::line::{Piece, Stretch};
use crate::space::Space;
use crate::turn::with_straights;
use crate::{Block, ENTRY_M, End, Error, Machine, Turn, ladder};

/// The aisles that stand to each side of the turn's own.
const BESIDE: usize = 2;
const ROW_LENGTH_M: f64 = 6.0;

/// A turn out of some rows that end at `y = 0` of the map. The machine leaves them northwards at
/// `x = 0`. The room alone chooses the turn, as if no tree stood there.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The first that fits, if one does.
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
    /// The rows are as near to a pitch apart as the offset divides.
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
        let start = block.pose(Gate { aisle, end: End::Far, nose_out: true }, 0.0);
        let turn = ladder(machine, offset_m, room_m).next();
        let segments = turn.map(|turn| with_straights(&turn, ENTRY_M)).unwrap_or_default();
        let grid = Grid::new(&block);
        let space = Space { unseen_blocks: false, ..Space::new(&block, machine, &grid) };
        let clears_trees =
            turn.is_some() && space.sweep(Station::new(start), &segments, STEP_M).is_ok();
        let mut track = vec![(block.pose_to_map(start), false)];
        for stretch in Stretch::split(&Piece::chain(start, &segments)) {
            let steps = (stretch.length_m / 0.25).ceil();
            let pose = |step: u32| stretch.pose(stretch.length_m * f64::from(step) / steps);
            let poses = (1..=steps as u32).map(|step| block.pose_to_map(pose(step)));
            track.extend(poses.map(|pose| (pose, stretch.direction < 0.0)));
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
        keys.serialize_field(
            "kind",
            &self.turn.map_or("none".into(), |turn| turn.kind.to_string()),
        )?;
        keys.serialize_field("radius_m", &self.turn.map(|turn| turn.radius_m))?;
        keys.serialize_field("reach_m", &self.turn.map(|turn| turn.reach_m))?;
        keys.serialize_field("length_m", &self.turn.map(|turn| turn.length_m))?;
        keys.serialize_field("clears_trees", &self.clears_trees)?;
        keys.end()
    }
}
