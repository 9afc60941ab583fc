//! The controller of a real vehicle.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use fieldproof_fleet::controller::Controller;
use fieldproof_fleet::observation::{Group, Layout};
use fieldproof_fleet::sensors::Motion;
use fieldproof_fleet::{ControlRequest, Observation};
use fieldproof_log::BackgroundLog;

use crate::checked::FpCommand;
use crate::errors::{FpStatus, guard, lock, lock_now, need};
use crate::farm::{FpMap, Shared, on_threads, skill_options};
use crate::memory::{FpRoom, FpText, free, give, give_handle, give_text};
use crate::output::{FpOutput, blank};
use crate::reading::{FP_MOST_STATIONS, FpMotion, FpReading, FpStation, FpWish};
use crate::route::FpRoute;
use crate::skill::FpSkill;

/// The controller of one real vehicle, with the chain and the skills that the simulator drives.
pub struct FpController(Cell);

self_cell::self_cell!(
    struct Cell {
        owner: Shared,
        #[not_covariant]
        dependent: Locked,
    }
);

type Locked<'a> = Mutex<Logged<'a>>;

struct Logged<'a> {
    controller: Controller<'a>,
    log: Option<BackgroundLog>,
}

fn with<T>(
    controller: Option<&FpController>,
    work: impl for<'a> FnOnce(&'a Shared, &mut Logged<'a>) -> Result<T>,
) -> Result<T> {
    need(controller, "controller")?.0.with_dependent(|shared, it| work(shared, &mut *lock(it)?))
}

/// Shows what a policy would observe in the step that takes a reading.
fn observe<T>(
    controller: Option<&FpController>,
    reading: Option<&FpReading>,
    show: impl FnOnce(Observation) -> Result<T>,
) -> Result<T> {
    let reading = need(reading, "reading")?.read()?;
    with(controller, |_, it| it.controller.preview(&reading, &Motion::default(), show))
}

/// The options of a controller. All zeros are the defaults.
#[repr(C)]
pub struct FpControllerOptions {
    /// An MCAP file for `fieldproof replay` and Foxglove, or NULL. A thread of its own writes it.
    log: FpText,
    /// A skill is blocked when the shield has held the vehicle for this long. 0 takes 10 s.
    blocked_s: f64,
    /// Lets the log replace a file that is not an earlier log.
    force: bool,
}

/// A controller with nothing to do yet. The first reading must have a time, a pose, a speed and a
/// steering, and the first step may take it again.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_new(
    map: Option<&FpMap>,
    options: Option<&FpControllerOptions>,
    first: Option<&FpReading>,
    controller: Option<&mut MaybeUninit<*mut FpController>>,
) -> FpStatus {
    give_handle(controller, || {
        let (options, first) = (need(options, "options")?, need(first, "first")?.read()?);
        let cell = Cell::try_new(need(map, "map")?.shared.clone(), |shared| -> Result<_> {
            let server = shared.world.server(skill_options(options.blocked_s))?;
            // A log replaces its file even if it stays empty, so a refusal has to come before it.
            Controller::new(server.clone(), &first, &mut ())?;
            let spawn = |file: PathBuf| BackgroundLog::spawn(&file, &shared.site().setting());
            let mut log = shared.log_file(&options.log, options.force)?.map(spawn).transpose()?;
            Ok(Mutex::new(Logged { controller: Controller::new(server, &first, &mut log)?, log }))
        })?;
        Ok(FpController(cell))
    })
}

/// One control step, each 0.1 s. `wish` is the control request, or NULL. It never plans, and never
/// waits for another thread's call. Send the command whatever it returns: after an error that is a stop.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_step(
    controller: Option<&FpController>,
    reading: Option<&FpReading>,
    wish: Option<&FpWish>,
    output: Option<&mut MaybeUninit<FpOutput>>,
) -> FpStatus {
    guard(|| {
        let output = blank(output)?;
        let (reading, mut chunks) = (need(reading, "reading")?.read()?, Vec::new());
        let request = wish.map_or(Ok(ControlRequest::FOLLOW), |wish| wish.read(&mut chunks))?;
        need(controller, "controller")?.0.with_dependent(|_, it| {
            let Logged { controller, log } = &mut *lock_now(it, "controller")?;
            let decided = controller.step(&reading, request, log);
            let log_failed = log.as_ref().is_some_and(|log| log.failure().is_some());
            output.fill(decided, controller.pilot(), log_failed);
            Ok(())
        })
    })
}

/// Makes the plan that FP_ACTIVITY_NEEDS_PLAN asks for, and otherwise does nothing. It can take seconds.
/// If another thread calls it, steps go on meanwhile. A plan that is out of date by then is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_plan(controller: Option<&FpController>) -> FpStatus {
    guard(|| {
        need(controller, "controller")?.0.with_dependent(|shared, it| {
            let Some(request) = lock(it)?.controller.plan_request() else { return Ok(()) };
            let answer = on_threads(shared.threads, || Ok(request.solve()))?;
            let Logged { controller, log } = &mut *lock(it)?;
            // If it is refused, the activity still asks for a plan.
            _ = controller.take_plan(answer, log);
            Ok(())
        })
    })
}

/// Starts a skill in place of all that runs or waits. One that is refused changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_request(
    controller: Option<&FpController>,
    skill: Option<&FpSkill>,
) -> FpStatus {
    guard(|| {
        let skill = need(skill, "skill")?.read()?;
        with(controller, |_, it| Ok(it.controller.request(skill, &mut it.log)?))
    })
}

/// Starts a skill in the very step in which those before it are done, and judges it only then. Any
/// other result drops all that wait.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_append(
    controller: Option<&FpController>,
    skill: Option<&FpSkill>,
) -> FpStatus {
    guard(|| {
        let skill = need(skill, "skill")?.read()?;
        with(controller, |_, it| Ok(it.controller.append(skill, &mut it.log)?))
    })
}

/// Gives the mission's plan, so that skills for its fields, in its order, need no stop between them.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_intend(
    controller: Option<&FpController>,
    route: Option<&FpRoute>,
) -> FpStatus {
    guard(|| {
        with(controller, |shared, it| {
            it.controller.intend(need(route, "route")?.on(shared)?.visits.clone());
            Ok(())
        })
    })
}

/// Drives a route as it is, with no planning. The vehicle must stand at its start with nothing to do.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_follow(
    controller: Option<&FpController>,
    route: Option<&FpRoute>,
) -> FpStatus {
    guard(|| {
        with(controller, |shared, it| {
            let course = Arc::clone(&need(route, "route")?.on(shared)?.course);
            Ok(it.controller.follow(course, &mut it.log)?)
        })
    })
}

/// The events since the last call, as the JSON lines of `fieldproof skills`. The latest 1024 are kept.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_events(
    controller: Option<&FpController>,
    lines: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(lines, || {
        let events = with(controller, |_, it| Ok(Vec::from_iter(it.controller.take_events())))?;
        events.iter().map(|event| Ok(serde_json::to_string(event)? + "\n")).collect()
    })
}

/// What the reference driver makes of a reading.
#[repr(C)]
pub struct FpPreview {
    base: FpCommand,
    /// How far along the path the vehicle is, and how far left of it.
    arc_m: f64,
    cross_track_m: f64,
    /// The reference driver's own chunk, from the vehicle's pose.
    station_count: usize,
    stations: [FpStation; FP_MOST_STATIONS],
}

impl Default for FpPreview {
    fn default() -> Self {
        let (base, stations) = (FpCommand::default(), [FpStation::default(); FP_MOST_STATIONS]);
        Self { base, arc_m: 0.0, cross_track_m: 0.0, station_count: 0, stations }
    }
}

/// The base command and the default chunk of the step that will take this reading. It changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_preview(
    controller: Option<&FpController>,
    reading: Option<&FpReading>,
    preview: Option<&mut MaybeUninit<FpPreview>>,
) -> FpStatus {
    give(preview, || {
        let (base, place, chunk) = observe(controller, reading, |seen| {
            let on_path = seen.for_chunks();
            Ok((on_path.base, on_path.projection, seen.default_chunk()))
        })?;
        let station = |at: usize| chunk.stations.get(at).copied().unwrap_or_default().into();
        Ok(FpPreview {
            base: FpCommand { curvature: base.curvature, speed_mps: base.speed_mps },
            arc_m: place.arc_m,
            cross_track_m: place.offset_m,
            station_count: chunk.stations.len(),
            stations: std::array::from_fn(station),
        })
    })
}

/// The whole observation for a model that proposes chunks, with the corridor ahead, as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_observe(
    controller: Option<&FpController>,
    reading: Option<&FpReading>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(json, || {
        observe(controller, reading, |seen| Ok(serde_json::to_string(&seen.for_chunks())?))
    })
}

/// The input of a trained residual actor for the step that will take this reading. `groups` names
/// those of the actor in its order, such as "proprioception,path,scan", and `values` must have the
/// size of them all. It changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_actor_input(
    controller: Option<&FpController>,
    reading: Option<&FpReading>,
    motion: Option<&FpMotion>,
    groups: FpText,
    mut values: FpRoom,
) -> FpStatus {
    const MAX_VALUES: usize = 1 << 20;
    const GROUPS: [Group; 4] = [Group::Proprioception, Group::Path, Group::MapCrop, Group::Scan];
    guard(|| {
        let values = values.zeroed("values", MAX_VALUES)?;
        let reading = need(reading, "reading")?.read()?;
        let motion = Motion::from(*need(motion, "motion")?);
        let group = |name: &str| serde_json::from_value(name.trim().into()).context("groups");
        let groups: Vec<Group> =
            groups.read("groups")?.split(',').map(group).collect::<Result<_>>()?;
        let observed = with(controller, |shared, it| {
            let layout = Layout::new(&groups, &shared.site().params)?;
            ensure!(
                groups.iter().all(|group| GROUPS.contains(group)),
                "a vehicle has only the groups proprioception, path, map_crop and scan"
            );
            Ok(it.controller.preview(&reading, &motion, |seen| layout.write(&seen, values))?)
        });
        observed.inspect_err(|_| values.fill(0.0))
    })
}

/// Ends the log, and says whether all of it is on disk. A log that is only freed counts as interrupted.
#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_close_log(controller: Option<&FpController>) -> FpStatus {
    guard(|| with(controller, |_, it| Ok(it.log.take()))?.map_or(Ok(()), BackgroundLog::close))
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_controller_free(controller: Option<Box<FpController>>) {
    free(controller);
}
