//! What a user is told of a map: what was assumed, and why a field was skipped.

use super::{Error, Map};
use crate::Point;
use crate::classes::{FIELD_VERGE_M, LANE_VERGE_M};
use crate::geometry::wrap;
use crate::ground::Class;
use crate::scouting::{LEAST_COVERAGE, NoLoop};
use crate::survey::Survey;
use crate::transit::EdgeKind;

/// A home that the vehicle cannot start from is moved at most this far.
const FURTHEST_MOVE_M: f64 = 500.0;

pub(super) const UNREACHED: &str =
    "no route from home reaches its loop and leads back without crossing crop or an obstacle";

impl Map {
    pub(super) fn note_assumptions(&mut self) -> Result<(), Error> {
        self.notes.push(format!(
            "Unmapped ground within {FIELD_VERGE_M} m of a field or {LANE_VERGE_M} m of a lane is taken as verge that the vehicle may drive on."
        ));
        let derived_m = self.way_m(|kind| kind == EdgeKind::Connector);
        if derived_m > 0.0 {
            self.notes.push(format!(
                "{derived_m:.0} m of way between fields is not in the map: it crosses ground that is taken as open, or the edge of a crop at a gateway. Check it in the picture."
            ));
        }
        let note = self.note_on_home()?;
        self.notes.extend(note.clone());
        self.home_note = note;
        Ok(())
    }

    /// What became of home, unless it is as it was given.
    fn note_on_home(&self) -> Result<Option<String>, Error> {
        let (home, place) = (self.home.pose, place(&self.survey, self.home.pose.at()));
        let Some(given) = self.survey.home else {
            return Ok(Some(format!("The map has no home, so it is put at {place}.")));
        };
        let trouble = match self.land.ground.at(given.at).class {
            Class::Obstacle => "is in a building or another obstacle",
            Class::Crop | Class::EdgeBand => "is in a field",
            Class::Other => "is on closed ground",
            _ => "has no room to drive off to the fields",
        };
        let is_turned = given.yaw.is_some_and(|yaw| wrap(yaw - home.yaw).abs() > 1e-6);
        match given.at.distance(home.at()) {
            moved_m if moved_m > FURTHEST_MOVE_M => Err(Error::HomeCutOff(trouble, moved_m)),
            moved_m if moved_m > 0.0 => Ok(Some(format!(
                "The home that was given {trouble}, so it is moved {moved_m:.0} m, to {place}."
            ))),
            _ => Ok(is_turned.then(|| format!(
                "The home that was given has no room ahead, so it is turned to a bearing of {:.0}.",
                home.bearing_deg()
            ))),
        }
    }
}

pub(super) fn no_loop_reason(survey: &Survey, failure: NoLoop) -> String {
    match failure {
        NoLoop::Blocked(at) => {
            format!("obstacles or closed ground block its loop near {}", place(survey, at))
        }
        NoLoop::Uncovered(share) => format!(
            "the best loop that was found covers {:.0} % of its checkpoints, and {:.0} % are needed",
            (100.0 * share).floor(),
            100.0 * LEAST_COVERAGE
        ),
    }
}

/// A point as `--home` takes it: longitude, then latitude.
fn place(survey: &Survey, at: Point) -> String {
    let [lon, lat] = survey.frame.to_wgs84(at);
    format!("{lon:.6},{lat:.6}")
}
