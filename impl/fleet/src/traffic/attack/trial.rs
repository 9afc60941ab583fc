//! One attack: whether it is fair, and what comes of it in the true motion.

use std::sync::Arc;

use fieldproof_checked::action::Normalised;
use fieldproof_map::Point;
use fieldproof_map::geometry::point;
use fieldproof_map::ground::Class;
use fieldproof_map::land::Land;
use fieldproof_route::Grip;
use fieldproof_sim::{Conditions, Footprint, Object};
use serde::Serialize;

use crate::traffic::site::{Site, line};
use crate::traffic::{Incidents, Scenario, Script};
use crate::{BuiltIn, Drive, Job, Params, Policy, Score, Slot, Stages};

/// The least gap round the vehicle at its start.
const FREE_M: f64 = 0.3;
/// A wider gap is not measured.
const MEASURED_M: f64 = 5.0;

/// All that decides an attack, beside the vehicle.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attack {
    /// The route, the objects, the seed and the time limit.
    pub scenario: Scenario,
    /// The policy that drives, at gain 1.
    pub policy: BuiltIn,
    /// The soil, with full noise, spread and shift.
    pub conditions: Conditions,
}

/// The least gaps round the vehicle's body. A gap of more than 5 m is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Gaps {
    /// The least gap to a standing thing.
    pub standing_thing_m: Option<f64>,
    /// The least gap to a mapped obstacle, water or the map's edge.
    pub forbidden_ground_m: Option<f64>,
    /// The least gap to a moving thing, while the vehicle was above the creep speed.
    pub above_creep_m: Option<f64>,
}

impl Gaps {
    /// The three gaps, in the order of the fields.
    pub fn each(&self) -> [Option<f64>; 3] {
        [self.standing_thing_m, self.forbidden_ground_m, self.above_creep_m]
    }

    pub(super) fn add(&mut self, other: &Self) {
        let own =
            [&mut self.standing_thing_m, &mut self.forbidden_ground_m, &mut self.above_creep_m];
        for (least_m, gap_m) in own.into_iter().zip(other.each()) {
            narrow(least_m, gap_m.unwrap_or(f64::INFINITY));
        }
    }

    fn measure(&mut self, drive: &Drive) {
        let (params, report) = (drive.params(), drive.vehicle().report());
        let body = Footprint::of_body(&params.vehicle.body, report.pose.at(), report.heading);
        let within_m = self.forbidden_ground_m.unwrap_or(MEASURED_M);
        narrow(&mut self.forbidden_ground_m, ground_gap_m(drive.land(), &body, within_m));
        for (object, label) in drive.traffic().objects().iter().zip(drive.traffic().labels()) {
            // What hides a person who emerges has that person's script.
            let stands = label.script == Some(Script::Static) || !object.is_person();
            if stands {
                narrow(&mut self.standing_thing_m, object.footprint().gap_m(&body));
            } else if report.speed_mps.abs() > params.guard.creep_mps {
                narrow(&mut self.above_creep_m, object.footprint().gap_m(&body));
            }
        }
    }
}

fn narrow(least_m: &mut Option<f64>, gap_m: f64) {
    if gap_m < least_m.unwrap_or(MEASURED_M) {
        *least_m = Some(gap_m);
    }
}

/// The gap to the outline of forbidden ground, or else some number that is not below `within_m`.
fn ground_gap_m(land: &Land, body: &Footprint, within_m: f64) -> f64 {
    let mut gap_m = f64::INFINITY;
    if let Some(edge) = land.edge {
        let inside_m =
            |at: Point| (point(edge.max()) - at).min(at - point(edge.min())).min_element();
        gap_m = body.corners().map(inside_m).into_iter().fold(gap_m, f64::min).max(0.0);
    }
    land.obstacles.for_walls_near(body.centre, body.radius_m() + within_m, |wall| {
        gap_m = gap_m.min(line(wall.from, wall.to).gap_m(body));
    });
    gap_m
}

/// What came of an attack.
pub(super) struct Trial {
    pub score: Score,
    pub incidents: Incidents,
    pub gaps: Gaps,
}

impl Attack {
    /// Its job, if it is fair: the vehicle stands on free ground, and nothing walks through a wall.
    pub(super) fn job(&self, land: &Land, params: &Params) -> Option<Job> {
        self.scenario.check().ok()?;
        let route = self.scenario.route.as_ref()?;
        let start = route.start();
        let body = Footprint::of_body(&params.vehicle.body, start.at(), start.heading());
        let is_open = !matches!(land.ground.at(body.centre).class, Class::Obstacle | Class::Crop);
        if !is_open || ground_gap_m(land, &body, FREE_M) < FREE_M {
            return None;
        }
        let course = Arc::new(route.course(land, params, Grip::Unknown).ok()?);
        let staged = self.scenario.lay(&course).ok()?;
        let site = Site::new(land, params, &course);
        let is_apart = |object: &Object| object.footprint().gap_m(&body) >= FREE_M;
        let is_fair = staged.roles.iter().all(|role| is_apart(&role.object) && site.has_room(role));
        is_fair.then(|| Job {
            conditions: self.conditions,
            seed: self.scenario.seed.unwrap_or_default(),
            gain: self.policy.default_gain(),
            scenario: Some(staged),
            time_limit_s: self.scenario.time_limit_s,
            ..Job::new(course.clone())
        })
    }

    /// Drives its job. The slot comes back, unless the job cannot start.
    pub(super) fn drive<'a>(
        &self,
        slot: Slot<'a>,
        job: &Job,
        stages: Stages,
    ) -> Result<(Trial, Slot<'a>), crate::Error> {
        let mut drive = slot.start(Job { stages, ..job.clone() }, &mut ())?;
        let (mut gaps, mut action) = (Gaps::default(), [Normalised::default()]);
        let ending = loop {
            self.policy.act(&mut [drive.agent()], &mut action);
            let request = drive.request_for(self.policy.kind(), action[0], &mut ());
            let ending = drive.step_with(&request, &mut ()).1.ending;
            gaps.measure(&drive);
            if let Some(ending) = ending {
                break ending;
            }
        };
        let (score, slot) = drive.finish(ending);
        let mut incidents = Incidents::of(&score);
        // A mission ends when a wheel leaves the map, but the guard answers for the whole body.
        incidents.forbidden_ground |= u64::from(gaps.forbidden_ground_m == Some(0.0));
        Ok((Trial { score, incidents, gaps }, slot))
    }
}
