//! A simulated run of the vehicle's coverage of an orchard.

use std::sync::atomic::{AtomicBool, Ordering};

use fieldproof_fleet::{ControlRequest, DriveObserver, Fault, Job, Slot};
use fieldproof_map::Pose;
use fieldproof_onboard::controller::{self, Activity};
use fieldproof_sim::Conditions;

use crate::error::Error;
use crate::judge::Judge;
use crate::report::{Ending, Report};
use crate::world::Orchard;

/// What differs between two runs of one orchard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The soil, the build of the machine and the noise.
    pub conditions: Conditions,
    /// The seed of the noise.
    pub seed: u64,
    /// What breaks, and from which control step on.
    pub fault: Option<(Fault, u64)>,
}

/// Covers an orchard in the simulator. The observer comes back with the report.
pub fn cover<W: DriveObserver>(
    orchard: &Orchard,
    settings: &Settings,
    observer: W,
) -> Result<(Report, W), Error> {
    cover_until(orchard, settings, observer, &AtomicBool::new(false))
}

/// Like [`cover`], but the run ends at its next control step once a flag is set.
pub fn cover_until<W: DriveObserver>(
    orchard: &Orchard,
    &Settings { conditions, seed, fault }: &Settings,
    observer: W,
    stop: &AtomicBool,
) -> Result<(Report, W), Error> {
    orchard.check()?;
    let Orchard { block, machine, .. } = orchard;
    let (land, params) = (orchard.land(), machine.params()?);
    let standing = Job::standing(&land, block.pose_to_map(Pose::default()), &params)?;
    let job = Job { conditions, seed, fault, ..standing };
    let mut observer = (Judge::new(block, machine), observer);
    let mut drive =
        Slot::new(&land, &params)?.with_map(orchard.mapped()).start(job, &mut observer)?;
    drive.controller_mut().stand_by();
    drive.controller_mut().cover(*block, &mut observer.controller())?;
    loop {
        let controller = drive.controller_mut();
        controller.plan(&mut observer.controller());
        if controller.activity() != Activity::Busy {
            break;
        }
        if stop.load(Ordering::Relaxed) {
            controller.report(controller::Report::Ending(Ending::Interrupted));
        }
        drive.step_with(&ControlRequest::FOLLOW, &mut observer);
    }
    let coverage = drive.controller().coverage().expect("the controller has taken the block");
    let (judge, observer) = observer;
    let left_out = (0..block.aisles).filter(|&aisle| judge.driven_m(aisle) < block.row_length_m);
    let refused =
        Vec::from_iter(left_out.filter_map(|it| coverage.explain(it, judge.driven_m(it))));
    let report = Report {
        aisles: block.aisles,
        covered: block.aisles - refused.len(),
        refused,
        ending: coverage.ending().unwrap_or(Ending::Interrupted),
        figures: judge.figures,
        time_s: drive.time_s(),
        legs: coverage.legs().into(),
        track: judge.track,
    };
    Ok((report, observer))
}
