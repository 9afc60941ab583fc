//! Skills on a simulated vehicle, in the JSON lines of `fieldproof skills`.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use fieldproof::fleet::Job;
use fieldproof::fleet::skills::SkillDrive;
use fieldproof::log::Log;
use fieldproof::skills::{Listener, Reply, Talk};

use crate::errors::{FpStatus, lock, need};
use crate::farm::{Farm, FpMap};
use crate::memory::{FpText, free, give_handle, give_text};
use crate::reading::FpPose;

/// One simulated vehicle that takes skills.
pub struct FpSimulation(Mutex<Talking>);

self_cell::self_cell!(
    struct Talking {
        owner: Arc<Farm>,
        #[not_covariant]
        dependent: LoggedTalk,
    }
);

type LoggedTalk<'a> = Talk<'a, Option<Log>>;

/// All zeros are the defaults.
#[repr(C)]
pub struct FpSimulationOptions<'a> {
    /// NULL for home.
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
    fn hear(&mut self, reply: &Reply) -> Result<()> {
        self.0.extend([&serde_json::to_string(reply)?, "\n"]);
        Ok(())
    }
}

fn converse(
    simulation: Option<&FpSimulation>,
    work: impl FnOnce(&mut LoggedTalk, &mut Transcript) -> Result<()> + Send,
) -> Result<String> {
    let mut transcript = Transcript(String::new());
    lock(&need(simulation, "simulation")?.0)?
        .with_dependent_mut(|farm, talk| farm.threads.run(|| work(talk, &mut transcript)))?;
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
        let cell = Talking::try_new(Arc::clone(&need(map, "map")?.farm), |farm| -> Result<_> {
            let pose = options.start.map_or(farm.map.home.pose, |&pose| pose.into());
            let standing = Job::standing(&farm.map.land, pose, &farm.params)?;
            let job = Job { conditions: farm.conditions, seed: options.seed, ..standing };
            let create = |file: PathBuf| Log::create(&file, &farm.setting());
            let mut watch = farm.log_file(&options.log, options.force)?.map(create).transpose()?;
            watch.iter_mut().for_each(|log| log.start_job(&job));
            let vehicle = SkillDrive::new(farm.server(options.blocked_s)?, job, &mut watch)?;
            Ok(Talk { vehicle, watch })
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
        converse(simulation, |talk, transcript| talk.say(line, "the line", transcript))
    })
}

/// Lets the skill that runs come to its end, brings the vehicle to rest, and ends the log.
#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_finish(
    simulation: Option<&FpSimulation>,
    lines: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(lines, || {
        converse(simulation, |talk, transcript| {
            talk.finish(transcript)?;
            talk.watch.take().map_or(Ok(()), Log::finish)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_simulation_free(simulation: Option<Box<FpSimulation>>) {
    free(simulation);
}
