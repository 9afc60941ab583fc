//! The rules of maps and paths. They are measured from points, against the survey's polygons.

use fieldproof_map::geometry::{coord, point};
use fieldproof_map::ground::Class;
use fieldproof_map::line::{Station, length_m, resampled, stretches};
use fieldproof_map::survey::Lane;
use fieldproof_map::transit::{Edge, EdgeKind};
use fieldproof_map::{Map, Point};
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Goal, Leg, Limits, Mission, Path, Start, U_TURN_M};
use geo::orient::Direction;
use geo::{
    BooleanOps, Buffer, Contains, Distance, Euclidean, Intersects, Line, LineString, LinesIter,
    Orient, Polygon, unary_union,
};
use rstar::{AABB, PointDistance, RTree};

pub type Verdict<T = ()> = Result<T, String>;

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

/// The sides of some lines, indexed by place.
struct Sides(RTree<Line>);

impl Sides {
    fn of(lines: impl Iterator<Item = Line>) -> Self {
        Self(RTree::bulk_load(lines.collect()))
    }

    fn distance_m(&self, at: Point) -> f64 {
        let at = geo::Point(coord(at));
        self.0.nearest_neighbor(&at).map_or(f64::INFINITY, |side| side.distance_2(&at).sqrt())
    }
}

fn line_string(line: &[Station]) -> LineString {
    line.iter().map(|station| coord(station.at)).collect()
}

/// What a map's lines are held against.
pub struct Rules<'a> {
    map: &'a Map,
    /// The obstacles as they were surveyed, less the gaps that lanes imply.
    walls: Sides,
    lanes: Sides,
    boundaries: Sides,
    loops: Sides,
}

impl<'a> Rules<'a> {
    pub fn new(map: &'a Map) -> Self {
        let survey = &map.survey;
        let gap = |lane: &Lane| lane.centre.buffer(0.02 + (0.5 * lane.width_m).max(3.25));
        let gaps = unary_union(&survey.lanes.iter().map(gap).collect::<Vec<_>>());
        let (structures, others): (Vec<_>, Vec<_>) =
            survey.obstacles.iter().partition(|it| !it.yields_to_lanes);
        let others: Vec<Polygon> =
            others.iter().map(|it| it.shape.orient(Direction::Default)).collect();
        let others = unary_union(&others).difference(&gaps);
        let standing = structures.iter().map(|it| &it.shape).chain(&others);
        let loops = map.graph.edges.iter().filter(|edge| matches!(edge.kind, EdgeKind::Loop(_)));
        let is_gateway = |edge: &&Edge| {
            edge.kind == EdgeKind::Connector && edge.length_m < 100.0 && edge.edge_band_share > 0.0
        };
        let loops = loops.chain(map.graph.edges.iter().filter(is_gateway));
        let rings = map.fields.iter().map(|field| &field.scouting.ring);
        let rings: Vec<_> =
            rings.chain(loops.map(|edge| &edge.line)).map(|it| line_string(it)).collect();
        Self {
            map,
            walls: Sides::of(standing.flat_map(Polygon::lines_iter)),
            lanes: Sides::of(survey.lanes.iter().flat_map(|lane| lane.centre.lines())),
            boundaries: Sides::of(survey.fields.iter().flat_map(|it| it.boundary.lines_iter())),
            loops: Sides::of(rings.iter().flat_map(LineString::lines)),
        }
    }

    /// Each field is mapped or skipped, and each loop and each edge keeps its rules.
    pub fn whole_map(&self) -> Verdict {
        let (map, survey) = (self.map, &self.map.survey);
        let listed = map.fields.len() + map.skipped.len();
        require!(listed == survey.fields.len() + survey.skipped.len(), "a field is lost");
        for field in &map.fields {
            let (ring, name) = (&field.scouting.ring, &field.name);
            require!((1..=6).contains(&field.entries.len()), "{name}: the count of entries");
            require!(ring[0] == ring[ring.len() - 1], "{name}: the loop is open");
            let round = [&ring[..], &ring[1..3]].concat();
            shape(&round, 0.15)
                .and_then(|()| self.clearance(ring))
                .map_err(|why| format!("{name}: {why}"))?;
            self.coverage(field).map_err(|why| format!("{name}: {why}"))?;
        }
        for edge in map.graph.edges.iter().filter(|edge| !matches!(edge.kind, EdgeKind::Loop(_))) {
            let verdict = self.clearance(&edge.line).and_then(|()| self.off_crop(&edge.line));
            verdict.map_err(|why| format!("{:?}: {why}", edge.kind))?;
        }
        Ok(())
    }

    fn coverage(&self, field: &fieldproof_map::MappedField) -> Verdict {
        let (checkpoints, ring) = (&field.scouting.checkpoints, line_string(&field.scouting.ring));
        let (ring, boundary) =
            (Sides::of(ring.lines()), &self.map.survey.fields[field.surveyed].boundary);
        let covered = checkpoints.iter().filter(|&&at| ring.distance_m(at) <= 8.0).count();
        require!(100 * covered >= 95 * checkpoints.len(), "it covers {covered} checkpoints");
        // The outline bridges notches, and so stands off the boundary, or off what stands on that, by
        // less than their width.
        let edge = Sides::of(boundary.exterior().lines());
        require!(
            checkpoints.iter().all(|&at| edge.distance_m(at).min(self.walls.distance_m(at)) < 8.1),
            "a stray checkpoint"
        );
        let gap = checkpoints.windows(2).find(|pair| pair[0].distance(pair[1]) > 10.0 + 1e-6);
        require!(gap.is_none(), "checkpoints too far apart: {gap:?}");
        Ok(())
    }

    fn clearance(&self, line: &[Station]) -> Verdict {
        for at in line.iter().map(|station| station.at) {
            let walls = &self.walls;
            let least_m = if self.lanes.distance_m(at) <= 5.0 { 1.3 } else { 2.0 };
            require!(
                walls.distance_m(at) >= least_m,
                "{} m from an obstacle at {at}",
                walls.distance_m(at)
            );
            let inside = |edge: geo::Rect| {
                (at - point(edge.min())).min(point(edge.max()) - at).min_element()
            };
            require!(
                self.map.survey.edge.is_none_or(|edge| inside(edge) >= 6.0),
                "at the edge at {at}"
            );
        }
        self.sweep(line)
    }

    /// The whole body, at each station and halfway to the next, against what stands.
    fn sweep(&self, line: &[Station]) -> Verdict {
        let halfway = line.windows(2).map(|pair| {
            (pair[0].at.midpoint(pair[1].at), (pair[0].heading + pair[1].heading).normalize())
        });
        for (at, heading) in line.iter().map(|it| (it.at, it.heading)).chain(halfway) {
            let walls = &self.walls;
            let around = AABB::from_corners(coord(at - 4.0).into(), coord(at + 4.0).into());
            let corners = [[-0.5, -0.795], [3.42, -0.795], [3.42, 0.795], [-0.5, 0.795]];
            let corners = corners.map(|corner| coord(at + heading.rotate(corner.into())));
            let touches =
                |wall: &Line| Polygon::new(corners.to_vec().into(), Vec::new()).intersects(wall);
            require!(
                !walls.0.locate_in_envelope_intersecting(&around).any(touches),
                "the body touches at {at}"
            );
        }
        Ok(())
    }

    /// Each station is outside the fields, on a lane or on the edge band of a loop or of a gateway,
    /// to within a cell.
    pub fn off_crop(&self, line: &[Station]) -> Verdict {
        let survey = &self.map.survey;
        for at in line.iter().step_by(2).map(|station| station.at) {
            let place = geo::Point(coord(at));
            let is_on =
                |lane: &Lane| Euclidean.distance(&place, &lane.centre) <= 0.5 * lane.width_m + 0.36;
            let is_off = self.loops.distance_m(at) <= 1.36
                || self.boundaries.distance_m(at) <= 0.36
                || self.lanes.distance_m(at) <= 1.0
                || !survey.fields.iter().any(|field| field.boundary.contains(&place))
                || survey.lanes.iter().any(is_on);
            require!(is_off, "over crop at {at}");
        }
        Ok(())
    }

    /// Plans a mission, and holds its legs and its path to the rules.
    pub fn mission(&self, fields: &[usize], start: &Start) -> Verdict<(Vec<Leg>, Path)> {
        let map = self.map;
        let mission = Mission::new(map, &EdgeCosts::lengths(map), fields, start)
            .map_err(|it| it.to_string())?;
        let planner = if fields.len() > 8 { Planner::NearestFirst } else { Planner::Best };
        let plan = mission.plan(planner, &Search::default()).map_err(|it| it.to_string())?;
        let legs = mission.legs(&plan).map_err(|it| it.to_string())?;
        let path = Path::new(&map.land, &legs, &Limits::default()).map_err(|it| it.to_string())?;
        for pair in legs.windows(2) {
            let (end, next) = (pair[0].line[pair[0].line.len() - 1], pair[1].line[0]);
            require!(
                end.at.distance(next.at) + end.heading.distance(next.heading) < 0.011,
                "a break at {}",
                end.at
            );
        }
        let mut whole = Vec::new();
        legs.iter()
            .for_each(|leg| fieldproof_map::line::join(&mut whole, leg.line.iter().copied()));
        shape(&resampled(&whole), 0.2)?;
        self.sweep(&whole)?;
        speeds(&path)?;
        let mut narrow = path.points.iter().filter(|it| self.walls.distance_m(it.at) < 1.95);
        require!(narrow.all(|it| it.limit_mps <= 1.5), "it is fast in a narrow place");

        let (end, home) = (path.points[path.points.len() - 1], map.home.pose);
        let is_home =
            end.at.distance(home.at()) <= 3.0 && end.heading.dot(home.heading()).abs() > 0.939;
        require!(is_home, "it ends at {}", end.at);
        let scouted = legs.iter().filter(|leg| matches!(leg.goal, Goal::Scout(_))).count();
        require!(scouted == fields.len(), "it scouts {scouted} fields");
        let edges = legs.iter().flat_map(|leg| &leg.edges).map(|&edge| &map.graph.edges[edge]);
        let turns = edges.filter(|edge| edge.kind == EdgeKind::UTurn);
        let cost =
            length_m(&whole) + turns.map(|turn| U_TURN_M - length_m(&turn.line)).sum::<f64>();
        require!(
            fields.is_empty() || (cost - plan.tour.cost).abs() < 0.02,
            "legs of {cost} for {}",
            plan.tour.cost
        );
        Ok((legs, path))
    }
}

/// Spacing, headings that follow the points, curvature by the circle through each three points, and
/// stretches that are long enough to drive.
fn shape(line: &[Station], max_curvature: f64) -> Verdict {
    let has_cusp = line.iter().any(|station| station.backwards);
    for stretch in stretches(line) {
        let (length_m, at) = (length_m(stretch), stretch[0].at);
        require!(!has_cusp || length_m >= 1.55, "a stretch of {length_m} m at {at}");
        let sign = if stretch[0].backwards { -1.0 } else { 1.0 };
        for pair in stretch.windows(2) {
            let (step, at) = (pair[1].at - pair[0].at, pair[0].at);
            require!(
                (step.length() - 1.0).abs() <= 0.01 + 0.55 / length_m,
                "a step of {step} at {at}"
            );
            let follows = |it: &Station| {
                it.heading.distance(sign * step.normalize())
                    <= 0.6 * max_curvature * step.length() + 0.01
            };
            require!(pair.iter().all(follows), "the heading leaves the line at {at}");
        }
        for [a, b, c] in stretch.windows(3).map(|three| [three[0].at, three[1].at, three[2].at]) {
            let curvature = 2.0 * (b - a).perp_dot(c - b).abs()
                / (a.distance(b) * b.distance(c) * a.distance(c));
            require!(curvature <= max_curvature, "a curvature of {curvature} at {b}");
        }
    }
    Ok(())
}

/// The limits, the braking envelope and the profile.
fn speeds(path: &Path) -> Verdict {
    let braking = Limits::default().shield.envelope_deceleration;
    for point in &path.points {
        let top_mps = if matches!(point.class, Class::Lane | Class::Verge) { 5.0 } else { 3.0 };
        let lateral = point.limit_mps.powi(2) * point.curvature.abs();
        require!(point.curvature.abs() <= 0.2, "it steers too hard: {point:?}");
        require!(point.limit_mps <= top_mps && lateral <= 1.5 + 1e-9, "the limit of {point:?}");
        require!(
            point.speed_mps <= point.cap_mps + 1e-9 && point.cap_mps <= point.limit_mps,
            "the cap of {point:?}"
        );
    }
    for [here, next] in path.points.windows(2).map(|pair| [pair[0], pair[1]]) {
        let shed = 2.0 * braking * here.at.distance(next.at);
        require!(
            here.cap_mps.powi(2) <= next.cap_mps.powi(2) + shed + 1e-6,
            "no room to brake at {}",
            here.at
        );
    }
    let mut stands = path.cusps().chain([0, path.points.len() - 1]);
    require!(stands.all(|at| path.points[at].speed_mps == 0.0), "it rolls through a cusp");
    Ok(())
}
