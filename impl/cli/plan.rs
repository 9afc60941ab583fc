//! `fieldproof plan`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fieldproof::description::{ConditionOptions, Cost, ParamsFile, parse_pose};
use fieldproof::drive::Request;
use fieldproof::farm::plan_file::PlanFile;
use fieldproof::farm::plan_report::{PLANNERS, PlanReport};
use fieldproof::farm::route_file::{self, Format};
use fieldproof::farm::{self, Farm, PLAN_EXPORT};
use fieldproof::map::survey::Skipped;
use fieldproof::map::{Map, Pose};
use fieldproof::route::tour::{Planner, Search};
use fieldproof::route::{Error, Start, gtsp};
use fieldproof::world::Site;
use serde_json::json;

use crate::drawings::Drawings;
use crate::options::{self, Common};
use crate::output::{self, Outcome};

#[derive(Args)]
pub struct Plan {
    /// The fields to scout [default: all, or those of the plan that is checked]
    #[arg(value_name = "FIELD")]
    fields: Vec<String>,
    #[command(flatten)]
    farm: Farm,
    /// What to minimise
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    cost: Cost,
    #[command(flatten)]
    params: ParamsFile,
    #[command(flatten)]
    conditions: ConditionOptions,
    /// Plan from this pose in place of home. It is in map metres and radians, as in a trace
    #[arg(long, value_name = "X,Y,YAW", value_parser = parse_pose, allow_hyphen_values = true)]
    start: Option<Pose>,
    /// Whose plan to give. Each is compared with the others
    #[arg(long, default_value = "best", value_parser = planner_parser(), conflicts_with = "check")]
    planner: Planner,
    /// Judge a plan from elsewhere
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Solve an instance in the format of GTSPLIB, in place of a farm
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fields", "map", "farm_seed", "home", "roads", "dem", "accept_assumed", "cost", "params", "conditions", "soil_water", "noise", "grip", "start", "planner", "check", "svg", "geojson", "route"])]
    gtsp: Option<PathBuf>,
    /// The seed of the search beyond 20 fields, and of a shifted vehicle
    #[arg(long, value_name = "S", default_value_t = Search::default().seed)]
    seed: u64,
    /// The work of that search, as a multiple of the default
    #[arg(long, value_name = "X", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    effort: u16,
    /// End that search after this time. Its result then depends on the machine
    #[arg(long, value_name = "T", value_parser = options::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    drawings: Drawings,
    /// Write the route as .csv, .gpx, .plan (QGroundControl) or .yaml (Nav2); may be repeated
    #[arg(long, value_name = "FILE", value_parser = with_format)]
    route: Vec<(Format, PathBuf)>,
}

fn with_format(file: &str) -> Result<(Format, PathBuf)> {
    Ok((Format::of(file.as_ref())?, file.into()))
}

fn with_unit(unit: Cost, cost: f64) -> String {
    match unit {
        Cost::Energy => format!("{:.0} kJ", cost / 1000.0),
        Cost::Length => format!("{cost:.0} m"),
    }
}

fn planner_parser() -> impl TypedValueParser<Value = Planner> {
    let by_name = |name: String| {
        PLANNERS.iter().find(|known| known.0 == name).map(|known| known.1).ok_or("no such planner")
    };
    PossibleValuesParser::new(PLANNERS.map(|(name, _)| name)).try_map(by_name)
}

/// Why there is no plan to report on. It is a finding, and no bad input.
struct Refused(String);

impl Plan {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let search = Search { seed: self.seed, effort: self.effort.into(), time_limit: self.time };
        if let Some(path) = &self.gtsp {
            return solve_instance(path, &search, common);
        }
        let routes = self.route.iter().map(|(format, file)| (format.kind(), file));
        let outputs = self.drawings.outputs(PLAN_EXPORT).chain(routes);
        self.farm.check_outputs(&[&self.check, &self.params.path], outputs, common.force)?;
        let file = self.check.as_deref().map(PlanFile::open).transpose()?;
        let params = self.params.read()?;
        self.conditions.draw(self.seed)?;
        let progress = output::spinner("Planning");
        let fields = file.as_ref().map_or(self.fields.len(), |file| file.visits.len().max(1));
        let mut site = Site::for_mission(self.farm.clone(), params, fields)?;
        file.iter().for_each(|file| file.add_entries(Arc::make_mut(&mut site.map)));
        let map = Arc::clone(&site.map);
        let report = match self.report(site, file, &search)? {
            Ok(report) => report,
            Err(Refused(reason)) => {
                drop(progress);
                let verdict = json!({"accepted": false, "reason": reason});
                output::report(common.json, &verdict, || vec![format!("Refused: {reason}.")])?;
                return Ok(Outcome::Finding);
            }
        };
        let mut files = self.drawings.files(|| report.picture().svg(&map), || report.geojson(&map));
        drop(progress);
        for (format, file) in &self.route {
            let route = route_file::render(&map, &report.path, *format);
            let route = route.with_context(|| file.display().to_string())?;
            route.notes.iter().for_each(|note| output::note(&format!("Note: {note}")));
            files.push((file.clone(), route.text));
        }
        output::write_files(files)?;
        self.print(&map, &report, common)?;
        Ok(Outcome::Success)
    }

    /// The report on the plan of a file, or else on the planner's.
    fn report(
        &self,
        site: Site,
        file: Option<PlanFile>,
        search: &Search,
    ) -> Result<Result<PlanReport, Refused>> {
        let refuse = |reason| Ok(Err(Refused(reason)));
        // A wrong name is bad input, also beside a plan that is refused.
        farm::fields(&site.map, &self.fields)?;
        let request = match file.map(|file| file.resolve(&site.map)).transpose() {
            Ok(visits) => Request::new(&site.map, &self.fields, visits)?,
            Err(reason) => return refuse(format!("{reason:#}")),
        };
        let world = site.under(self.conditions, self.seed, self.cost)?;
        let start = self.start.map_or(Start::Home, Start::at);
        match world.plan(&request, &start, self.planner, search) {
            Err(cause @ (Error::Stranded | Error::Touching)) => refuse(cause.to_string()),
            Err(cause @ Error::Refused(_)) if request.visits.is_some() => refuse(cause.to_string()),
            Err(cause) if cause.is_no_plan() => refuse(format!("under these conditions {cause}")),
            report => Ok(Ok(report?)),
        }
    }

    fn print(&self, map: &Map, report: &PlanReport, common: &Common) -> Result<()> {
        let is_whole_farm = self.fields.is_empty() && self.check.is_none();
        let skipped = if is_whole_farm { &map.skipped[..] } else { &[] };
        let mut whole = serde_json::to_value(report)?;
        whole["accepted"] = true.into();
        whole["skipped"] = json!(skipped);
        whole["notes"] = json!(map.notes);
        whole["cost_unit"] = if self.cost == Cost::Energy { "J" } else { "m" }.into();
        output::report(common.json, &whole, || {
            let mut lines = describe(report, self.cost);
            lines.extend(skipped.iter().map(Skipped::sentence));
            lines.extend(notes(map, report));
            lines
        })
    }
}

/// The notes that bear on this plan. `fieldproof map` gives the rest.
fn notes(map: &Map, report: &PlanReport) -> impl Iterator<Item = String> {
    let assumed = (report.assumed_m > 0.0).then(|| {
        format!(
            "{:.0} m of this plan is on lanes that are not in the map. Check them in the picture (--svg).",
            report.assumed_m
        )
    });
    let off_lanes = (report.off_ways_m > 0.0).then(|| {
        format!("{:.0} m of it crosses crop, unmapped or closed ground.", report.off_ways_m)
    });
    let unknown_m = report.ground.assumed_ground_m;
    let verge = (unknown_m > 0.0 && !map.survey.accepts_assumed).then(|| {
        format!(
            "{unknown_m:.0} m of it is on unmapped ground that is taken as verge, which a real vehicle \
             drives only with --accept-assumed; `map` lists all that was assumed."
        )
    });
    let notes = assumed.into_iter().chain(off_lanes).chain(map.home_note.clone()).chain(verge);
    notes.map(|note| format!("Note: {note}"))
}

fn describe(report: &PlanReport, unit: Cost) -> Vec<String> {
    let mut visits =
        vec![["Field", "Entry", "Direction", "Longitude", "Latitude"].map(String::from)];
    visits.extend(report.visits.iter().map(|visit| {
        let [lon, lat] = [visit.lon, visit.lat].map(|it| format!("{:.6}", it.unwrap_or_default()));
        let entry = visit.entry.unwrap_or_default().to_string();
        [visit.field.clone(), entry, visit.direction.clone(), lon, lat]
    }));
    let mut planners = vec![["Planner", "Cost", "Regret"].map(String::from)];
    planners.extend(report.planners.iter().map(|row| match row.cost.zip(row.regret) {
        Some((cost, regret)) => {
            [row.planner.into(), with_unit(unit, cost), format!("{:.1} %", 100.0 * regret)]
        }
        None => [row.planner, "no plan", ""].map(String::from),
    }));
    let verdict = format!(
        "The checker accepts the plan: {}. Its cost of {} {}.",
        report.summary(),
        with_unit(unit, report.cost),
        optimality(report.exact, report.gap, &with_unit(unit, report.lower_bound))
    );
    let mut summary =
        vec![verdict, format!("It crushes {:.2} ha of crop.", report.crushed_m2 / 1e4)];
    summary.extend(report.ground.on_roads().map(|roads| format!("It has {roads}.")));
    [output::table(&visits), output::table(&planners), summary].join(&String::new())
}

fn optimality(exact: bool, gap: f64, lower_bound: &str) -> String {
    match exact {
        true => "is the optimum".into(),
        false => format!("is {:.1} % above the lower bound of {lower_bound}", 100.0 * gap),
    }
}

fn solve_instance(path: &Path, search: &Search, common: &Common) -> Result<Outcome> {
    let (name, source) = options::open(path)?;
    let instance = gtsp::read(source).with_context(|| name.clone())?;
    let started = Instant::now();
    let solution = instance.solve(search).context(name)?;
    let report = json!({
        "name": instance.name(),
        "cost": solution.cost,
        "lower_bound": solution.lower_bound,
        "gap": solution.gap(),
        "exact": solution.exact,
        "solve_seconds": started.elapsed().as_secs_f64(),
        "tour": solution.tour,
    });
    output::report(common.json, &report, || {
        let nodes: Vec<String> = solution.tour.iter().map(usize::to_string).collect();
        let bound = format!("{:.0}", solution.lower_bound);
        let (cost, optimality) =
            (solution.cost, optimality(solution.exact, solution.gap(), &bound));
        vec![format!("Tour: {}", nodes.join(" ")), format!("Its cost of {cost} {optimality}.")]
    })?;
    Ok(Outcome::Success)
}
