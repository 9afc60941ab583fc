//! The free distance along a line that is made of many arcs.

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;

use super::{Corridor, obstacle_distance};
use crate::sensors::Scan;

/// One arc of a line. It is given from the rear axle of the vehicle that took the scan, with its
/// nose along x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Where the rear axle is at the start of the arc.
    pub at: Point,
    /// The direction of travel at the start of the arc, as a unit vector.
    pub travel: Point,
    /// The curvature, positive to the left of the travel.
    pub curvature: f64,
    /// The distance along the line to the start of the arc.
    pub start_m: f64,
    /// The length of the arc.
    pub length_m: f64,
}

impl Piece {
    fn is_finite(&self) -> bool {
        (self.at + self.travel).is_finite()
            && (self.curvature + self.start_m + self.length_m).is_finite()
    }
}

/// The free distance along a line: `+inf` if the body meets no return, and NaN if a piece is not
/// finite or the scan is unusable for the sharpest piece, as in [`obstacle_distance`].
pub fn obstacle_distance_along(
    scan: &Scan,
    line: &[Piece],
    backwards: bool,
    corridor: &Corridor,
) -> f64 {
    let sharpest = line.iter().fold(0.0, |sharpest, piece| max(sharpest, piece.curvature.abs()));
    if !line.iter().all(Piece::is_finite)
        || obstacle_distance(scan, sharpest, backwards, corridor).is_nan()
    {
        return f64::NAN;
    }
    let outline = corridor.outline(backwards);
    let (sight_m, is_short) = outline.sight(scan);
    let mut free_m = if is_short { max(0.0, sight_m) } else { f64::INFINITY };
    if scan.is_clear() && !is_short {
        return free_m;
    }
    let body_m = Point::new(max(outline.lead_m, outline.trail_m), corridor.half_width_m).length();
    let scanner = Point::new(corridor.forwards.origin_m, 0.0);
    for (beam, &range_m) in scan.ranges_m.iter().enumerate() {
        let is_none = range_m > scan.reach_m || (range_m == 0.0 && corridor.zero_is_no_return);
        let range_m = if is_none && is_short { scan.reach_m } else { range_m };
        if !(range_m > 0.0 && range_m <= scan.reach_m && range_m.is_finite()) {
            continue;
        }
        let point = scanner + Point::new(scan.ahead[beam], scan.left[beam]) * range_m;
        for piece in line.iter().take_while(move |piece| piece.start_m < free_m) {
            let (seen, reach_m) = (point - piece.at, body_m + piece.length_m);
            if seen.length_squared() > reach_m * reach_m {
                continue;
            }
            let side = 1.0_f64.copysign(piece.curvature);
            let seen = Point::new(piece.travel.dot(seen), side * piece.travel.perp_dot(seen));
            let sweep = corridor.swept_box(outline, piece.curvature);
            if sweep.may_meet(seen) {
                let distance_m = sweep.distance_m(sweep.meets(seen));
                if distance_m <= piece.length_m {
                    free_m = min(free_m, piece.start_m + distance_m);
                }
            }
        }
    }
    free_m
}
