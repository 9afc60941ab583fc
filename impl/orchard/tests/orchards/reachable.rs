//! Whether an aisle could have been covered: a flood over poses in the true world, which shares
//! no code with the planner and has no limit on its size.

use std::collections::{HashSet, VecDeque};
use std::f64::consts::PI;

use fieldproof_map::{Point, Pose};
use fieldproof_orchard::{End, Orchard};

/// The planner keeps 0.15 m, the shield's 0.2 m along the arc, and the rest of a cell of its grid.
/// It has to find each manoeuvre with this much to spare all round.
const SPARE_M: f64 = 0.4;
const TURN_RAD: f64 = PI / 24.0;
const CELL_M: f64 = 0.25;

pub struct Truth<'a> {
    orchard: &'a Orchard,
    /// Discs in the row frame. A line of them stands for each tree line and each hedge.
    discs: Vec<(Point, f64)>,
}

impl<'a> Truth<'a> {
    pub fn new(orchard: &'a Orchard) -> Self {
        let block = &orchard.block;
        let strays = orchard.stray_trees.iter();
        let mut discs: Vec<_> =
            strays.map(|t| (block.to_rows(Point::new(t.x, t.y)), t.radius_m)).collect();
        let lines = (0..block.aisles - 1).map(|line| block.tree_line(line));
        for [low, high] in lines.chain(orchard.long_lines.iter().map(|line| line.rectangle(block)))
        {
            let (middle_m, count) = (low.y.midpoint(high.y), ((high.x - low.x) / 0.25).ceil());
            let along =
                (0..=count as u32).map(|disc| low.x + (high.x - low.x) * f64::from(disc) / count);
            // Between the ends, no tree line is near an aisle's centre line.
            let near_ends = along.filter(|&x| x < 4.0 || x > block.row_length_m - 4.0);
            discs.extend(near_ends.map(|x| (Point::new(x, middle_m), high.y - middle_m)));
        }
        discs.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        Self { orchard, discs }
    }

    fn is_free(&self, pose: Pose) -> bool {
        let (machine, [low, high]) = (&self.orchard.machine, self.orchard.block.fence());
        let ([tail, _, nose, _], heading) =
            (machine.corners(Point::ZERO, Point::X), pose.heading());
        let is_inside = |at: Point| (at - low).min(high - at).min_element() >= SPARE_M;
        let is_clear = |&(at, radius_m): &(Point, f64)| {
            let local = Point::new(heading.dot(at - pose.at()), heading.perp_dot(at - pose.at()));
            local.clamp(tail - SPARE_M, nose + SPARE_M).distance(local) > radius_m
        };
        let [first, past] =
            [-4.5, 4.5].map(|by_m| self.discs.partition_point(|d| d.0.y < pose.y + by_m));
        machine.corners(pose.at(), heading).into_iter().all(is_inside)
            && self.discs[first..past].iter().all(is_clear)
    }

    fn can_drive(&self, from: Pose, curvature: f64, length_m: f64) -> bool {
        let steps = (length_m.abs() / 0.15).ceil().max(1.0);
        (0..=steps as u32)
            .all(|step| self.is_free(from.advance(curvature, length_m * f64::from(step) / steps)))
    }

    /// Whether a machine that has been through some aisles can go on through another, forwards.
    pub fn can_cover(&self, aisle: usize, covered: &[usize]) -> bool {
        let block = &self.orchard.block;
        End::BOTH.into_iter().any(|end| {
            let yaw = if end == End::Mouth { 0.0 } else { PI };
            let before = Pose { x: block.along_m(end, 0.5), y: block.across_m(aisle), yaw };
            self.can_drive(before, 0.0, block.row_length_m + 1.0)
                && self.leads_to(before, end, covered)
        })
    }

    /// Each line can be driven back, so the flood starts where the machine would have to get to.
    fn leads_to(&self, from: Pose, end: End, covered: &[usize]) -> bool {
        let (block, radius_m) = (&self.orchard.block, 1.15 * self.orchard.machine.least_radius_m());
        let is_exit = |pose: Pose, aisle: usize| {
            let out_m = block.out_m(end, pose.x);
            (pose.y - block.across_m(aisle)).abs() < 0.1
                && pose.heading().x * end.outwards() > 0.9999
                && self.can_drive(Pose { y: block.across_m(aisle), ..pose }, 0.0, -out_m)
        };
        let (mut open, mut seen) = (VecDeque::from([from]), HashSet::new());
        while let Some(pose) = open.pop_front() {
            if covered.iter().any(|&aisle| is_exit(pose, aisle)) {
                return true;
            }
            for (lock, direction) in
                [-1.0, 0.0, 1.0].into_iter().flat_map(|lock| [(lock, 1.0), (lock, -1.0)])
            {
                let (curvature, length_m) = (lock / radius_m, direction * radius_m * TURN_RAD);
                let next = pose.advance(curvature, length_m);
                let key = [next.x / CELL_M, next.y / CELL_M, next.yaw / TURN_RAD]
                    .map(|v| v.round() as i32);
                if block.out_m(end, next.x) >= 0.0
                    && !seen.contains(&key)
                    && self.can_drive(pose, curvature, length_m)
                {
                    seen.insert(key);
                    open.push_back(next);
                }
            }
        }
        false
    }
}

#[test]
fn the_flood_fill_tells_an_open_aisle_from_a_shut_one() {
    let mut orchard = Orchard::default();
    assert!(Truth::new(&orchard).can_cover(5, &[0]));
    for end in End::BOTH {
        let hedge = |after_aisle| fieldproof_orchard::LongLine { after_aisle, end, past_m: 9.5 };
        orchard.long_lines.extend([4, 5].map(hedge));
        assert_eq!(Truth::new(&orchard).can_cover(5, &[0]), end == End::Mouth);
    }
}
