//! The figures of a plan, its picture and its GeoJSON.

use std::time::Instant;

use fieldproof_import::export::Features;
use fieldproof_map::ground::Class;
use fieldproof_map::transit::EdgeKind;
use fieldproof_map::{Map, Point};
use fieldproof_picture::{Pen, Picture};
use fieldproof_route::tour::{Planner, Search, regret};
use fieldproof_route::{Error, Goal, Mission, Passage, Path, Start};
use fieldproof_sim::crushed_m2;
use serde::Serialize;
use serde_json::json;

use super::ground_report::GroundReport;
use super::plan_file::NamedVisit;
use crate::drive::Request;
use crate::drive::picture::{leg_line, mark, picture_of};
use crate::world::{Site, World};

/// What `plan --json` prints. `plan --check` reads it back.
#[derive(Clone, Debug, Serialize)]
pub struct PlanReport {
    /// The version of these keys.
    pub format: u32,
    /// The visits, in the order of driving.
    pub visits: Vec<NamedVisit>,
    /// The cost from home to home.
    pub cost: f64,
    /// A cost below which there is no plan.
    pub lower_bound: f64,
    /// How far the cost may be above the optimum, as a share of the lower bound.
    pub gap: f64,
    /// Whether the plan is known to be the cheapest.
    pub exact: bool,
    /// The wall time of the planner, without the map and the table of costs.
    pub solve_seconds: f64,
    /// The length of the path.
    pub length_m: f64,
    /// The time of the path's speed profile.
    pub reference_time_s: f64,
    /// The count of turns with the reverse gear.
    pub u_turns: usize,
    /// The metres of the path on lanes that were assumed, and are not in the map.
    pub assumed_m: f64,
    /// The metres on crop, unmapped or closed ground, which a start away from the lanes must cross.
    pub off_ways_m: f64,
    /// The crop that the path crushes.
    pub crushed_m2: f64,
    /// The public roads and the assumed ground of the path.
    #[serde(flatten)]
    pub ground: GroundReport,
    /// The result of each planner for the same fields.
    pub planners: Vec<PlannerResult>,
    /// How far this plan is above the best planner's, as a share of the best.
    pub regret: f64,
    /// The prepared path.
    #[serde(skip)]
    pub path: Path,
    /// The stretches of the path on ground that the owner has yet to map or accept.
    #[serde(skip)]
    unaccepted: Vec<Vec<Point>>,
    /// Where the path starts, unless that is home.
    #[serde(skip)]
    start: Option<Point>,
}

/// The result of one planner.
#[derive(Clone, Debug, Serialize)]
pub struct PlannerResult {
    /// `best`, `nearest-first` or `as-listed`.
    pub planner: &'static str,
    /// The cost of the planner's plan, if it found one.
    pub cost: Option<f64>,
    /// How far its cost is above the best, as a share of the best.
    pub regret: Option<f64>,
}

/// The planners, by name.
pub const PLANNERS: [(&str, Planner); 3] = [
    ("best", Planner::Best),
    ("nearest-first", Planner::NearestFirst),
    ("as-listed", Planner::AsListed),
];

impl World {
    /// Plans a request with each planner, and reports on its own plan, or else on `planner`'s.
    pub fn plan(
        &self,
        request: &Request,
        start: &Start,
        planner: Planner,
        search: &Search,
    ) -> Result<PlanReport, Error> {
        let Site { map, params, .. } = &self.site;
        let mission = Mission::new(map, &self.edge_costs, &request.fields, start)?;
        let given = request.visits.as_ref().map(|visits| mission.judge(visits)).transpose()?;
        let started = Instant::now();
        let best = match (mission.plan(Planner::Best, search), &given) {
            // The search can miss a plan that exists.
            (Err(cause), Some(plan)) if cause.is_no_plan() => plan.clone(),
            (best, _) => best?,
        };
        let solve_seconds = started.elapsed().as_secs_f64();
        let plan_of = |planner| {
            if planner == Planner::Best { Ok(best.clone()) } else { mission.plan(planner, search) }
        };
        let compare = |(name, planner)| {
            let cost = plan_of(planner).ok().map(|plan| plan.tour.cost);
            PlannerResult {
                planner: name,
                cost,
                regret: cost.map(|cost| regret(cost, best.tour.cost)),
            }
        };
        let plan = given.map_or_else(|| plan_of(planner), Ok)?;
        let legs = mission.legs(&plan)?;
        let path = Path::new(&map.land, &legs, &params.limits(self.grip))?;
        let edges = legs.iter().flat_map(|leg| &leg.edges).map(|&edge| &map.graph.edges[edge]);
        let of_kind = |kind| edges.clone().filter(move |edge| edge.kind == kind);
        let is_lane = |class| matches!(class, Class::Lane | Class::Verge | Class::EdgeBand);
        let off_lanes = path.points.windows(2).filter(|pair| !is_lane(pair[0].class));
        let is_away = |at: &Point| at.distance(map.home.pose.at()) > 1.0;
        let axles = path.points.iter().map(|point| [point.at, point.heading]);
        let unaccepted = (!map.survey.accepts_assumed).then(|| Passage::of(map, &path));
        let (cost, lower_bound) = (plan.tour.cost, best.tour.lower_bound);
        Ok(PlanReport {
            format: super::FORMAT,
            visits: plan.visits.iter().map(|&visit| NamedVisit::new(map, visit)).collect(),
            cost,
            lower_bound,
            gap: regret(cost, lower_bound),
            exact: cost == lower_bound,
            solve_seconds,
            length_m: path.length_m(),
            reference_time_s: path.reference_time_s,
            u_turns: of_kind(EdgeKind::UTurn).count(),
            assumed_m: of_kind(EdgeKind::Connector).fold(0.0, |sum, edge| sum + edge.length_m),
            off_ways_m: off_lanes.fold(0.0, |sum, pair| sum + (pair[1].arc_m - pair[0].arc_m)),
            crushed_m2: crushed_m2(&map.land.ground, axles, map.turning.vehicle.over_tyres_m),
            ground: GroundReport::new(map, &path),
            planners: PLANNERS.map(compare).into(),
            regret: regret(cost, best.tour.cost),
            unaccepted: unaccepted.map(|it| it.assumed_lines).unwrap_or_default(),
            start: path.points.first().map(|first| first.at).filter(is_away),
            path,
        })
    }
}

impl PlanReport {
    /// The drive in one line.
    pub fn summary(&self) -> String {
        let fields = if self.visits.len() == 1 { "field" } else { "fields" };
        let (kilometres, minutes) = (self.length_m / 1000.0, self.reference_time_s / 60.0);
        format!("{} {fields} in {kilometres:.2} km and about {minutes:.0} min", self.visits.len())
    }

    /// A picture of the path on the farm.
    pub fn picture(&self) -> Picture {
        let names: Vec<&str> = self.visits.iter().map(|visit| &visit.field[..]).collect();
        let mut picture = picture_of(&self.path);
        picture.caption = format!("{}: {}", self.summary(), names.join(", "));
        let assumed = mark("On assumed ground", "#d0bfff", Pen::Line(8.0), self.unaccepted.clone());
        picture.marks.insert(0, assumed);
        let start = self.start.map(|at| mark("Start", "#111", Pen::Dots(9.0), vec![vec![at]]));
        picture.marks.extend(start);
        picture
    }

    /// The legs and the entries as GeoJSON.
    pub fn geojson(&self, map: &Map) -> String {
        let mut features = Features::new(map);
        for (number, leg) in (1..).zip(&self.path.legs) {
            let phase = match leg.goal {
                Goal::Goto(_) => "goto",
                Goal::Scout(_) => "scout",
                Goal::Return => "return",
            };
            let field = leg.goal.field().map(|field| &map.fields[field].name);
            let properties = json!({"leg": number, "phase": phase, "field": field});
            features.add_line("leg", leg_line(&self.path, leg), properties);
        }
        let entries = self.visits.iter().zip(picture_of(&self.path).stops);
        for (order, (NamedVisit { field, entry, direction, .. }, at)) in (1..).zip(entries) {
            let properties =
                json!({"order": order, "field": field, "entry": entry, "direction": direction});
            features.add_point("entry", at, properties);
        }
        super::PLAN_EXPORT.seal(features.finish())
    }
}
