//! Whole missions in the simulator, as `fieldproof run` drives them.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fieldproof_checked::action::Normalised;
use fieldproof_fleet::{Agent, BuiltIn, Policy};
use fieldproof_runs::description::{Outputs, RunOptions};
use fieldproof_runs::prepared::PreparedRun;

use crate::checked::FpCommand;
use crate::errors::{FpStatus, bad_argument, need};
use crate::farm::{FpMap, on_threads};
use crate::memory::{FpList, FpText, give_text};
use crate::reading::{FpAction, FpGear, FpReading, FpScan};
use crate::route::FpRoute;

/// Bounds the memory, since the report of each mission is kept until the last has ended.
const MAX_MISSIONS: usize = 100_000;

/// A residual policy. The fleet's threads call it at the same time, and it must return, not throw.
pub type FpPolicy =
    Option<extern "C" fn(user: *mut c_void, reading: &FpReading, base: FpCommand) -> FpAction>;

#[repr(C)]
pub struct FpMission<'a> {
    route: Option<&'a FpRoute>,
}

/// All zeros drive each mission once, with the reference driver alone.
#[repr(C)]
pub struct FpFleetOptions {
    seed: u64,
    /// How often each mission is driven. 0 takes 1.
    repeat: u32,
    /// A policy of `fieldproof run --policy`, such as "hostile" or "adversary", or NULL.
    built_in: FpText,
    /// A policy of your own in place of `built_in`, and its first argument.
    policy: FpPolicy,
    user: *mut c_void,
    /// How much of the policy's action applies, from 0 to 1.
    gain: f64,
    /// An MCAP file, or NULL.
    log: FpText,
    /// Lets the log replace a file that is not an earlier log.
    force: bool,
}

/// A callback, and the address of its data.
struct Callback(extern "C" fn(*mut c_void, &FpReading, FpCommand) -> FpAction, usize);

impl Policy for Callback {
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        for (Agent { observation, .. }, action) in agents.iter().zip(actions) {
            let (time_s, senses) = (observation.time_s(), observation.senses());
            let (measured, seen) = (senses.measured, senses.scan);
            let (ranges_m, reach_m) = (FpList::lend(seen.ranges_m()), seen.reach_m);
            let reading = FpReading {
                time_s,
                pose: measured.pose.into(),
                speed_mps: measured.speed_mps,
                curvature: measured.curvature,
                gear: FpGear::from(measured.gear) as u32,
                scan: Some(&FpScan { time_s: time_s - seen.age_s, reach_m, ranges_m }),
            };
            let user = std::ptr::with_exposed_provenance_mut(self.1);
            *action = self.0(user, &reading, senses.base.command.into()).into();
        }
    }
}

impl FpFleetOptions {
    fn policy(&self) -> Result<Box<dyn Policy>> {
        Ok(match (self.policy, self.built_in.optional("built_in")?) {
            (Some(policy), None) => Box::new(Callback(policy, self.user.expose_provenance())),
            (None, name) => {
                let name = name.unwrap_or("zero").to_lowercase();
                Box::new(serde_json::from_value::<BuiltIn>(name.into()).context("built_in")?)
            }
            _ => return Err(bad_argument("give built_in or policy, not both")),
        })
    }
}

/// Drives up to 100,000 missions. The report is that of `fieldproof run --json`.
/// A mission that fails is no error.
#[unsafe(no_mangle)]
pub extern "C" fn fp_fleet_drive(
    map: Option<&FpMap>,
    missions: FpList<FpMission>,
    options: Option<&FpFleetOptions>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(json, || {
        let (shared, options) = (&need(map, "map")?.shared, need(options, "options")?);
        let repeat = options.repeat.max(1);
        let missions = missions.read("missions", MAX_MISSIONS / repeat as usize)?;
        ensure!(!missions.is_empty(), bad_argument("missions is empty"));
        let requests = missions.iter().map(|it| need(it.route, "a route")?.request(shared));
        let (requests, policy) = (requests.collect::<Result<_>>()?, options.policy()?);
        let log = shared.log_file(&options.log, options.force)?;
        // C cannot leave the gain out, so 0 stays 0 for each policy.
        let (seed, gain) = (options.seed, Some(options.gain));
        let outputs = Outputs { log, ..Outputs::default() };
        let options = RunOptions { seed, gain, repeat, outputs, ..RunOptions::default() };
        let world = Arc::clone(&shared.world);
        let run = PreparedRun { world, options, requests, objects: None, is_whole_farm: false };
        let policy = &*policy;
        Ok(on_threads(shared.threads, || run.report(policy, &false.into()))?.to_string())
    })
}
