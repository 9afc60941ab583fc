//! Plans, and their prepared paths.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fieldproof_map::Pose;
use fieldproof_map::geometry::angle;
use fieldproof_route::{MAX_FIELDS, PathPoint};
use fieldproof_runs::description::RunOptions;
use fieldproof_runs::drive::{Planned, Request};
use fieldproof_runs::farm::plan_file::{NamedVisit, PlanFile};
use fieldproof_runs::farm::{FORMAT, route_file};

use crate::errors::{FpStatus, bad_argument, need};
use crate::farm::{FpMap, Shared, on_threads};
use crate::memory::{FpList, FpText, free, give, give_handle, give_text};
use crate::reading::FpPose;

/// A mission from home and back that the checker has accepted, ready to drive.
pub struct FpRoute {
    shared: Shared,
    fields: Vec<usize>,
    planned: Planned,
    points: Vec<FpPathPoint>,
}

/// A point of a path, about a metre from the next. Sides are seen in the direction of travel.
#[repr(C)]
pub struct FpPathPoint {
    pose: FpPose,
    arc_m: f64,
    curvature: f64,
    /// Whether the path goes on from here in reverse.
    backwards: bool,
    half_width_left_m: f64,
    half_width_right_m: f64,
    /// What the shield holds the speed to.
    cap_mps: f64,
    /// The reference driver's speed, without a sign.
    speed_mps: f64,
}

impl From<&PathPoint> for FpPathPoint {
    fn from(point: &PathPoint) -> Self {
        let &PathPoint { arc_m, curvature, backwards, cap_mps, speed_mps, .. } = point;
        Self {
            pose: Pose::new(point.at, angle(point.heading)).into(),
            arc_m,
            curvature,
            backwards,
            half_width_left_m: point.half_width_left_m,
            half_width_right_m: point.half_width_right_m,
            cap_mps,
            speed_mps,
        }
    }
}

impl FpRoute {
    fn new(shared: &Shared, request: Request) -> Result<Self> {
        let Shared { world, threads } = shared;
        let run = world.run(&RunOptions::default())?;
        let planned = on_threads(*threads, || Ok(run.planned(&world.edge_costs, &request)?))?;
        let points = planned.course.path.points.iter().map(Into::into).collect();
        Ok(Self { shared: shared.clone(), fields: request.fields, planned, points })
    }

    /// The plan, for the farm that it was made on.
    pub fn on(&self, shared: &Shared) -> Result<&Planned> {
        let is_own = Arc::ptr_eq(&self.shared.world, &shared.world);
        ensure!(is_own, bad_argument("the route was made on another map"));
        Ok(&self.planned)
    }

    pub fn request(&self, shared: &Shared) -> Result<Request> {
        Ok(Request { fields: self.fields.clone(), visits: Some(self.on(shared)?.visits.clone()) })
    }
}

/// The best mission to some fields, by their names. With none, it goes to all.
#[unsafe(no_mangle)]
pub extern "C" fn fp_route_plan(
    map: Option<&FpMap>,
    fields: FpList<FpText>,
    route: Option<&mut MaybeUninit<*mut FpRoute>>,
) -> FpStatus {
    give_handle(route, || {
        let (shared, names) = (&need(map, "map")?.shared, fields.read("fields", MAX_FIELDS)?);
        let names = names.iter().map(|name| name.read("a field").map(String::from));
        let names = names.collect::<Result<Vec<_>>>()?;
        FpRoute::new(shared, Request::new(&shared.site().map, &names, None)?)
    })
}

/// A plan from elsewhere, in the JSON of `fieldproof plan --json`, if the checker accepts it.
#[unsafe(no_mangle)]
pub extern "C" fn fp_route_parse(
    map: Option<&FpMap>,
    json: FpText,
    route: Option<&mut MaybeUninit<*mut FpRoute>>,
) -> FpStatus {
    give_handle(route, || {
        let (shared, json) = (&need(map, "map")?.shared, json.read("json")?.as_bytes());
        let map = &shared.site().map;
        let visits = PlanFile::read(json).and_then(|file| file.resolve(map)).context("the plan")?;
        FpRoute::new(shared, Request::new(map, &[], Some(visits))?)
    })
}

/// The plan, as fp_route_parse and `fieldproof run --plan` read it.
#[unsafe(no_mangle)]
pub extern "C" fn fp_route_json(
    route: Option<&FpRoute>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(json, || {
        let FpRoute { shared, planned, .. } = need(route, "route")?;
        let visits = planned.visits.iter().map(|&visit| NamedVisit::new(&shared.site().map, visit));
        Ok(serde_json::json!({ "format": FORMAT, "visits": Vec::from_iter(visits) }).to_string())
    })
}

/// Writes the route as .csv, .gpx, .plan or .yaml, as `fieldproof plan --route` does, and gives the notes
/// on that file, a line each. `force` lets it replace a file that is not an earlier route.
#[unsafe(no_mangle)]
pub extern "C" fn fp_route_write(
    route: Option<&FpRoute>,
    file: FpText,
    force: bool,
    notes: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(notes, || {
        let (FpRoute { shared, planned, .. }, file) = (need(route, "route")?, file.read("file")?);
        let (site, path) = (shared.site(), &planned.course.path);
        Ok(route_file::write(&site.map, path, &file.into(), &site.farm, force)?.join("\n"))
    })
}

#[repr(C)]
#[derive(Default)]
pub struct FpRouteInfo {
    /// The cost in joules, or in metres on a map that plans by length.
    cost: f64,
    length_m: f64,
    /// The time of the speed profile.
    time_s: f64,
    /// Indices for fp_map_field, in the order of driving. Both lists last as long as the route's handle.
    fields: FpList<usize>,
    points: FpList<FpPathPoint>,
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_route_info(
    route: Option<&FpRoute>,
    info: Option<&mut MaybeUninit<FpRouteInfo>>,
) -> FpStatus {
    give(info, || {
        let FpRoute { planned, points, .. } = need(route, "route")?;
        let (path, points) = (&planned.course.path, FpList::lend(points));
        let (length_m, time_s) = (path.length_m(), path.reference_time_s);
        let fields = FpList::lend(&planned.course.fields);
        Ok(FpRouteInfo { cost: planned.cost_j, length_m, time_s, fields, points })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_route_free(route: Option<Box<FpRoute>>) {
    free(route);
}
