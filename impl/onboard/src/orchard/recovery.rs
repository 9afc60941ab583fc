//! Searches for a path into an aisle where no turn of the ladder fits.

use fieldproof_map::curves::Segment;
use fieldproof_map::geometry::hybrid_a_star::Failure;
use fieldproof_map::line::Station;
use fieldproof_map::{Point, Pose};

use super::block::Gate;
use super::distances::Distances;
use super::lattice::{Goal, Lattice, RADIUS_SHARE, SWEEP_M};
use super::space::{FreeSpace, Hit, straight};
use super::turn::MIN_EXIT_M;

const COARSE: Lattice = Lattice { turn_deg: 10.0, max_poses: 12_000 };
/// For a pocket in which the coarse one runs out of poses.
const FINE: Lattice = Lattice { turn_deg: 5.0, max_poses: 12_000 };
/// For the test whether a gate can be left.
const BRIEF: Lattice = Lattice { turn_deg: 5.0, max_poses: 2_000 };
/// The lengths of the arc that joins a centre line. A shorter one is not worth a change of gear.
const LAST_ARC_M: std::ops::RangeInclusive<f64> = 0.3..=15.0;
/// A pose this near to a centre line is on it.
const ON_LINE_M: f64 = 0.015;
const ON_LINE_RAD: f64 = 0.004;

/// Why there is no path from a pose into a gate.
#[derive(Clone, Copy, Debug)]
pub(super) enum NoPath {
    /// Something stands in the gate.
    Blocked(Hit),
    /// No line that ends in the gate comes from anywhere else.
    Sealed,
    /// Not even a disc gets from the pose to the gate. The headland may be shut at a place across.
    Cut(Option<f64>),
    /// The search from the pose found nothing.
    Missed(Failure),
}

/// A manoeuvre that ends with the rear axle in a gate, and whether all its ground was seen. If no
/// seen ground will do it crosses unseen ground, so a failure holds whatever that is like.
/// `leaving` is the gate that the vehicle is in line with.
pub(super) fn find(
    space: &FreeSpace,
    from: Pose,
    leaving: Option<Gate>,
    gate: Gate,
) -> Result<(Vec<Segment>, bool), NoPath> {
    let (optimistic, start) = (FreeSpace { unseen_blocks: false, ..*space }, Station::new(from));
    let outside = Station::new(space.block.pose(gate, MIN_EXIT_M));
    let step_in = straight(MIN_EXIT_M * gate.inwards());
    let swept = optimistic.sweep(outside, &[step_in], SWEEP_M).err().map(|(_, met)| met);
    if let Some(met) = optimistic.meets(&outside).or(swept) {
        return Err(NoPath::Blocked(met.on_map(space.block)));
    }
    let approach = Approach::new(&optimistic, gate, start);

    let is_beside = (from.y - outside.at.y).abs() >= 0.5 * space.block.pitch_m;
    let away = is_beside.then(|| BRIEF.search(&optimistic, outside, &Departure(&approach)));
    let is_cramped = match away {
        Some(Err(Failure::Enclosed(_))) => return Err(NoPath::Sealed),
        Some(Ok(path)) => path.windows(2).any(|pair| pair[0].length_m * pair[1].length_m < 0.0),
        other => other.is_some(),
    };
    if approach.distances.metres(from.at()).is_none() {
        return Err(NoPath::Cut(Distances::wall_m(&optimistic, from.at(), gate)));
    }
    // A search gets out of a cramped place more easily than into it.
    let from_gate = || {
        let leaving = leaving?;
        let mut path =
            search(&optimistic, outside, &Approach::new(&optimistic, leaving, outside)).ok()?;
        path.last_mut()?.length_m -= space.block.out_m(leaving.end, from.x) * leaving.inwards();
        let back =
            path.iter().rev().map(|segment| Segment { length_m: -segment.length_m, ..*segment });
        Some(back.chain([step_in]).collect::<Vec<_>>())
    };
    let segments = match is_cramped.then(from_gate).flatten() {
        Some(segments) => segments,
        None => match search(&optimistic, start, &approach) {
            Err(Failure::GaveUp) if !is_cramped => from_gate().ok_or(Failure::GaveUp),
            found => found,
        }
        .map_err(NoPath::Missed)?,
    };
    if space.tight().sweep(start, &segments, SWEEP_M).is_ok() {
        return Ok((segments, true));
    }
    let quick = Lattice { max_poses: COARSE.max_poses / 4, ..COARSE };
    Ok(quick.search(space, start, &approach).map_or((segments, false), |seen| (seen, true)))
}

fn search(space: &FreeSpace, start: Station, approach: &Approach) -> Result<Vec<Segment>, Failure> {
    match COARSE.search(space, start, approach) {
        Err(Failure::Enclosed(_)) => FINE.search(space, start, approach),
        found => found,
    }
}

/// To a gate, by one arc on to its centre line and then straight in.
struct Approach<'a> {
    space: &'a FreeSpace<'a>,
    gate: Gate,
    goal: Station,
    distances: Distances,
    radius_m: f64,
    /// The axle stays out of the rows, unless it starts in one.
    least_out_m: f64,
}

impl<'a> Approach<'a> {
    fn new(space: &'a FreeSpace, gate: Gate, start: Station) -> Self {
        Self {
            space,
            gate,
            goal: Station::new(space.block.pose(gate, 0.0)),
            distances: Distances::new(space, start.at, gate),
            radius_m: RADIUS_SHARE * space.params.least_radius_m(),
            least_out_m: space.block.out_m(gate.end, start.at.x).min(0.0),
        }
    }

    fn out_m(&self, station: &Station) -> f64 {
        self.space.block.out_m(self.gate.end, station.at.x)
    }

    /// The place and the heading of a station, as seen from the goal.
    fn relative(&self, station: &Station) -> (Point, Point) {
        let back = self.goal.heading * Point::new(1.0, -1.0);
        (back.rotate(station.at - self.goal.at), back.rotate(station.heading))
    }
}

impl Goal for Approach<'_> {
    fn estimate_m(&self, station: &Station) -> Option<f64> {
        let distance_m = self.distances.metres(station.at)?;
        let turn_m = self.radius_m * libm::acos(self.relative(station).1.x.clamp(-1.0, 1.0));
        (self.out_m(station) >= self.least_out_m).then(|| Point::new(distance_m, turn_m).length())
    }

    fn finish(&self, station: &Station) -> Option<[Segment; 2]> {
        let (at, heading) = self.relative(station);
        // No arc joins a line that it runs beside, and the follower takes up what little is left.
        if heading.distance(Point::X) < ON_LINE_RAD {
            return (at.y.abs() < ON_LINE_M).then_some([Segment::default(), straight(-at.x)]);
        }
        // The one circle that touches both the station's heading and the centre line.
        let curvature = (1.0 - heading.x) / at.y;
        let landing_m = at.x - heading.y / curvature;
        let is_outside = -landing_m * self.gate.inwards() >= MIN_EXIT_M;
        if !(is_outside && curvature.abs() * self.radius_m <= 1.0) {
            return None;
        }
        let length_m = -libm::atan2(heading.y, heading.x) / curvature;
        let finish = [Segment { curvature, length_m }, straight(-landing_m)];
        LAST_ARC_M.contains(&length_m.abs()).then_some(finish)
    }
}

/// From a gate to beside it, or to crosswise before it. Each line can be driven back, so a gate
/// that cannot be left cannot be entered.
struct Departure<'a>(&'a Approach<'a>);

impl Departure<'_> {
    fn left_m(&self, station: &Station) -> f64 {
        let (at, heading) = self.0.relative(station);
        (0.5 * self.0.space.block.pitch_m - at.y.abs()).min(self.0.radius_m * heading.x).max(0.0)
    }
}

impl Goal for Departure<'_> {
    fn estimate_m(&self, station: &Station) -> Option<f64> {
        (self.0.out_m(station) >= 0.0).then(|| 4.0 * self.left_m(station))
    }

    fn finish(&self, station: &Station) -> Option<[Segment; 2]> {
        (self.left_m(station) == 0.0).then(Default::default)
    }
}
