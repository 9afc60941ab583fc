//! Skills on a simulated vehicle, in the JSON lines of `fieldproof skills`.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use anyhow::Result;
use fieldproof_log::Log;
use fieldproof_runs::description::SkillOptions;
use fieldproof_runs::skills::{Listener, Reply, Session};

use crate::errors::{FpStatus, lock, need};
use crate::farm::{FpMap, Shared, on_threads, skill_options};
use crate::memory::{FpText, free, give_handle, give_text};
use crate::reading::FpPose;

/// One simulated vehicle that takes skills.
pub struct FpSimulation(Mutex<Cell>);

self_cell::self_cell!(
    struct Cell {
        owner: Shared,
        #[not_covariant]
        dependent: LoggedSession,
    }
);

type LoggedSession<'a> = Session<'a, Option<Log>>;

/// The options of a simulation. All zeros are the defaults.
#[repr(C)]
pub struct FpSimulationOptions<'a> {
    /// Where the vehicle starts, or NULL for home.
    start: Option<&'a FpPose>,
    /// Decides the noise.
    seed: u64,
    /// An MCAP file, or NULL.
    log: FpText,
    /// A skill is blocked when the shield has held the vehicle for this long. 0 takes 10 s.
    blocked_s: f64,
    /// Lets the log replace a file that is not an earlier log.
    force: bool,
}

struct Transcript(String);

impl Listener for Transcript {
    fn receive(&mut self, reply: &Reply) -> Result<()> {
        self.0.extend([&serde_json::to_string(reply)?, "\n"]);
        Ok(())
    }
}

fn transcribe(
    simulation: Option<&FpSimulation>,
    work: impl FnOnce(&mut LoggedSession, &mut Transcript) -> Result<()> + Send,
) -> Result<String> {
    let mut transcript = Transcript(String::new());
    lock(&need(simulation, "simulation")?.0)?.with_dependent_mut(|shared, session| {
        on_threads(shared.threads, || work(session, &mut transcript))
    })?;
    Ok(transcript.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_new(
    map: Option<&FpMap>,
    options: Option<&FpSimulationOptions>,
    simulation: Option<&mut MaybeUninit<*mut FpSimulation>>,
) -> FpStatus {
    give_handle(simulation, || {
        let options = need(options, "options")?;
        let (start, seed) = (options.start.map(|&pose| pose.into()), options.seed);
        let skills = SkillOptions { start, seed, ..skill_options(options.blocked_s) };
        let cell = Cell::try_new(need(map, "map")?.shared.clone(), |shared| {
            let file = shared.log_file(&options.log, options.force)?;
            shared.world.simulate(skills, None, |job| shared.site().start_log(file.as_deref(), job))
        })?;
        Ok(FpSimulation(Mutex::new(cell)))
    })
}

/// Does what one line asks, such as {"skill":"scout","field":"F01"}, and gives the lines of the answer.
/// One that is not valid is answered with `refused_request`.
#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_say(
    simulation: Option<&FpSimulation>,
    line: FpText,
    lines: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(lines, || {
        let line = line.read("line")?;
        transcribe(simulation, |session, transcript| session.say(line, "the line", transcript))
    })
}

/// Lets the skill that runs come to its end, brings the vehicle to rest, and ends the log.
#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_finish(
    simulation: Option<&FpSimulation>,
    lines: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(lines, || {
        transcribe(simulation, |session, transcript| {
            session.finish(transcript)?;
            session.observer.take().map_or(Ok(()), Log::finish)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_free(simulation: Option<Box<FpSimulation>>) {
    free(simulation);
}
