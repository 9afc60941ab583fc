//! Turns the speed profile into a few constant speeds, since each takes room in an autopilot.

use std::ops::RangeInclusive;

use fieldproof_route::Path;

/// A change of speed is made only if it saves this much time.
const CHANGE_S: f64 = 4.0;
/// Bounds the search. Longer sections come of joining equal ones.
const MAX_STEPS: usize = 200;

/// Points that are driven at one speed.
pub struct Section {
    pub points: RangeInclusive<usize>,
    pub speed_mps: f64,
}

/// The speed from a point to the next: that of the profile, within the limits of both.
fn step_mps(path: &Path, from: usize) -> f64 {
    let [start, end] = [&path.points[from], &path.points[from + 1]];
    // The limit at home is 0, and an autopilot stops at its last waypoint by itself.
    let is_at_rest = from + 2 == path.points.len() && end.limit_mps == 0.0;
    let limit_mps = if is_at_rest { start.limit_mps } else { start.limit_mps.min(end.limit_mps) };
    let speed_mps = start.speed_mps.max(end.speed_mps).min(limit_mps);
    if speed_mps < 0.1 { speed_mps } else { (speed_mps * 10.0).floor() / 10.0 }
}

/// The quickest sections through some points, each at the speed of its slowest step.
pub fn sections(path: &Path, points: RangeInclusive<usize>) -> Vec<Section> {
    let (first, last) = points.into_inner();
    let steps_mps: Vec<f64> = (first..last).map(|from| step_mps(path, from)).collect();
    // For each point the least time to it, and the start and the speed of the section that ends there.
    let mut best = vec![(0.0, first, 0.0)];
    for end in first + 1..=last {
        let starts = (first..end).rev().take(MAX_STEPS);
        let options = starts.scan(f64::INFINITY, |speed_mps, start| {
            *speed_mps = steps_mps[start - first].min(*speed_mps);
            let time_s = (path.points[end].arc_m - path.points[start].arc_m) / *speed_mps;
            Some((best[start - first].0 + time_s + CHANGE_S, start, *speed_mps))
        });
        let quickest = options.min_by(|one, other| one.0.total_cmp(&other.0));
        best.extend(quickest);
    }
    let (mut sections, mut end) = (Vec::<Section>::new(), last);
    while end > first {
        let (_, start, speed_mps) = best[end - first];
        let equal = sections.pop_if(|later| later.speed_mps == speed_mps);
        sections
            .push(Section { points: start..=equal.map_or(end, |it| *it.points.end()), speed_mps });
        end = start;
    }
    sections.reverse();
    sections
}
