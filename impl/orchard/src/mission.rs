//! A whole run: leg after leg, until each aisle is covered or has its reason.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use fieldproof_fleet::{Fault, Job, Slot, Watch};
use fieldproof_sim::Conditions;

use crate::block::Gate;
use crate::driver::{Driver, Halt, Task};
use crate::judge::Judge;
use crate::ledger::Ledger;
use crate::line::{Piece, Stretch};
use crate::planner::{OUT_M, Place, Plan, Planner};
use crate::report::{Ending, Leg, Report, Way};
use crate::space::straight;
use crate::{End, Error, Orchard};

/// The next leg is planned with the way of this time left of an aisle, before any braking.
const HAND_OVER_S: f64 = 1.5;
/// The machine starts with its rear axle in the mouth of aisle 0, facing in.
const START: Gate = Gate { aisle: 0, end: End::Mouth, nose_out: false };

/// What differs between two runs of one orchard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The soil, the build of the machine and the noise.
    pub conditions: Conditions,
    /// Decides the noise.
    pub seed: u64,
    /// What breaks, and from which control step on.
    pub fault: Option<(Fault, u64)>,
}

/// Covers an orchard. The onlooker comes back with the report.
pub fn cover<W: Watch>(
    orchard: &Orchard,
    settings: &Settings,
    watch: W,
) -> Result<(Report, W), Error> {
    cover_until(orchard, settings, watch, &AtomicBool::new(false))
}

/// The same, which ends at its next control step once a flag is set.
pub fn cover_until<W: Watch>(
    orchard: &Orchard,
    settings: &Settings,
    watch: W,
    stop: &AtomicBool,
) -> Result<(Report, W), Error> {
    orchard.check()?;
    let Orchard { block, machine, .. } = orchard;
    let (land, params) = (orchard.land(), machine.params()?);
    let first = Plan::through(block, [START; 2], Way::Straight, Vec::new());
    let course = Stretch::split(&first.pieces)[0].course(block, machine, &params)?;
    let Settings { conditions, seed, fault } = *settings;
    // The driver has a patience of its own.
    let job =
        Job { conditions, seed, fault, time_limit_s: Some(1e9), ..Job::new(Arc::new(course)) };
    let mut watch = (Judge::new(block, machine), watch);
    let drive = Slot::new(&land, &params)?.with_map(orchard.mapped()).start(job, &mut watch)?;
    let driver = Driver::new(orchard, &params, drive, watch, stop);
    let planner = Planner::new(Ledger::new(block, machine));
    let mut mission = Mission { driver, planner, legs: Vec::new(), rest: None };
    let ending = mission.run(first)?;
    Ok(mission.report(ending))
}

struct Mission<'a, W> {
    driver: Driver<'a, W>,
    planner: Planner<'a>,
    legs: Vec<Leg>,
    /// What is left of the last aisle, over which the machine rolls into the next leg.
    rest: Option<Piece>,
}

/// Where the machine stopped early, and why.
struct Halted {
    why: Halt,
    /// Whether it was the aisle that it could not go on in, and not the way to it.
    is_in_aisle: bool,
}

impl<W: Watch> Mission<'_, W> {
    fn run(&mut self, first: Plan) -> Result<Ending, Error> {
        let (mut next, mut plan_seconds) = (Some(first), 0.0);
        // The leg that `rest` is of, and whether its aisle was covered before it.
        let mut last: Option<(Plan, bool)> = None;
        loop {
            next.iter().for_each(|plan| self.note(plan, plan_seconds));
            let mut halted = self.drive_leg(next.as_ref())?;
            if let Some(halted) = &mut halted
                && self.rest.take().is_some()
                && let Some((plan, was_through)) = last.take()
            {
                // The last aisle is closed after all, so the new leg never began.
                self.legs.truncate(self.legs.len() - usize::from(next.is_some()));
                self.planner.ledger.set_through(plan.hop[1].aisle, was_through);
                (next, halted.is_in_aisle) = (Some(plan), true);
            }
            let Some(plan) = next else {
                let ending = halted.and_then(|halted| halted.why.ending());
                return Ok(ending.unwrap_or(Ending::Finished));
            };
            let (started, was_through) =
                (Instant::now(), self.planner.ledger.is_through(plan.hop[1].aisle));
            next = match self.after(&plan, halted) {
                Ok(next) => next,
                Err(ending) => return Ok(ending),
            };
            (plan_seconds, last) = (started.elapsed().as_secs_f64(), Some((plan, was_through)));
        }
    }

    /// Drives the rest of the last aisle, and a leg if there is one. A leg that is given up early
    /// does not cut that aisle short. If the aisle cannot be finished, `rest` stays.
    fn drive_leg(&mut self, plan: Option<&Plan>) -> Result<Option<Halted>, Error> {
        let Some(plan) = plan else { return self.drive(&[], false) };
        let halted = self.drive(&plan.pieces, true)?;
        if halted.is_none() || self.rest.is_none() {
            return Ok(halted);
        }
        let again = self.drive(&[], false)?;
        Ok(again.filter(|again| self.rest.is_some() || again.why.ending().is_some()).or(halted))
    }

    fn note(&mut self, plan: &Plan, plan_seconds: f64) {
        let [_, to] = plan.hop;
        self.legs.push(Leg {
            aisle: to.aisle,
            end: if plan.way == Way::BackOut { plan.exit.end } else { to.end },
            way: plan.way,
            is_passage: self.planner.ledger.is_through(to.aisle),
            refusals: std::mem::take(&mut self.planner.refusals),
            halted_by: None,
            time_s: self.driver.drive.time_s(),
            plan_seconds,
        });
    }

    /// Drives the rest of the last aisle and then some pieces, with a stop on each cusp.
    fn drive(&mut self, pieces: &[Piece], rolls_on: bool) -> Result<Option<Halted>, Error> {
        let Driver { block, machine, params, .. } = self.driver;
        let rest_m = self.rest.map_or(0.0, |rest| rest.segment.length_m.abs());
        let pieces: Vec<Piece> = self.rest.take().iter().chain(pieces).copied().collect();
        let stretches = Stretch::split(&pieces);
        for (index, stretch) in stretches.iter().enumerate() {
            let course = Arc::new(stretch.course(block, machine, params)?);
            let last_mps = course.path.points[course.path.points.len() - 1].cap_mps;
            if self.driver.drive.steps() > 0 || self.legs.len() > 1 {
                self.driver.drive.follow(course, &mut self.driver.watch);
            }
            let is_last = index + 1 == stretches.len();
            let row_m = pieces[pieces.len() - 1].segment.length_m.abs();
            let task = Task {
                stretch,
                row_from_m: if is_last { stretch.length_m - row_m } else { f64::INFINITY },
                hand_over_m: if is_last && rolls_on {
                    HAND_OVER_S * last_mps
                } else {
                    f64::NEG_INFINITY
                },
            };
            let followed = self.driver.follow(task);
            let arc_m = self.driver.tracking.arc_m;
            let up_to = |end_m: f64| {
                let segment = straight((end_m - arc_m).max(0.0) * stretch.direction);
                Piece { start: stretch.pose(arc_m), segment }
            };
            if let Err(why) = followed {
                let is_in_last_aisle = index == 0 && rest_m > 0.0 && arc_m < rest_m - OUT_M;
                self.rest = (is_in_last_aisle && why.ending().is_none()).then(|| up_to(rest_m));
                return Ok(Some(Halted { why, is_in_aisle: arc_m >= task.row_from_m - 0.05 }));
            }
            if is_last && rolls_on {
                self.rest = Some(up_to(stretch.length_m));
            }
        }
        Ok(None)
    }

    /// The leg that follows one, or the ending of the run.
    fn after(&mut self, plan: &Plan, halted: Option<Halted>) -> Result<Option<Plan>, Ending> {
        let (ledger, [from, to], pose) = (&mut self.planner.ledger, plan.hop, self.driver.pose);
        let Some(Halted { why, is_in_aisle }) = halted else {
            if plan.exit != to {
                ledger.set_through(to.aisle, true);
            }
            let place = Place { gate: plan.exit, stands: None };
            return Ok(self.planner.next(&self.driver.space(), place));
        };
        if let Some(leg) = self.legs.last_mut() {
            leg.halted_by = Some(why.to_string());
        }
        let gate = match why {
            Halt::Ended(ending) => return Err(ending),
            Halt::Astray if is_in_aisle => return Err(Ending::Astray),
            // It cannot back out any further, so it goes on from where it stands.
            Halt::Closed(_) if is_in_aisle && (plan.exit == to || to.nose_out) => {
                self.planner.halted(plan.hop);
                plan.exit
            }
            Halt::Closed(hit) if is_in_aisle => {
                ledger.blocked(to, hit);
                return Ok(Some(Plan::back_out(self.driver.block, to, pose.x)));
            }
            _ => {
                self.planner.halted(plan.hop);
                from
            }
        };
        Ok(self.planner.next(&self.driver.space(), Place { gate, stands: Some(pose) }))
    }

    fn report(self, ending: Ending) -> (Report, W) {
        let Driver { block, drive, watch: (judge, watch), .. } = self.driver;
        let driven = (0..block.aisles).map(|aisle| (aisle, judge.driven_m(aisle)));
        let refused: Vec<_> = driven
            .filter(|&(_, driven_m)| driven_m < block.row_length_m)
            .map(|(aisle, driven_m)| self.planner.ledger.explain(aisle, driven_m, ending))
            .collect();
        let report = Report {
            aisles: block.aisles,
            covered: block.aisles - refused.len(),
            refused,
            ending,
            figures: judge.figures,
            time_s: drive.time_s(),
            legs: self.legs,
            track: judge.track,
        };
        (report, watch)
    }
}
