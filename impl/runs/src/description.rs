//! The one description of a run: each option with its default and its check.
//!
//! These are plain values. The command takes them as its options, with these doc comments as the help.
//! Python and C fill them from their own arguments, and any other program can read them with serde.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use fieldproof_evaluation::Condition;
use fieldproof_fleet::traffic::Script;
use fieldproof_fleet::{Fault, Order, Params, Stages, skills};
use fieldproof_inputs::farm::Farm;
use fieldproof_inputs::params;
use fieldproof_map::Pose;
use fieldproof_route::Grip;
use fieldproof_sim::params::{ScanSource, within};
use fieldproof_sim::{Conditions, STEP_S};
use serde::{Deserialize, Serialize};

use crate::names;
use crate::policy::PolicySource;

/// All that decides a run of missions. The default scouts each field of the built-in farm.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    /// The fields to scout [default: all, or those of the plan]
    #[arg(value_name = "FIELD")]
    pub fields: Vec<String>,
    /// Drive a mission for each field, in place of one for all
    #[arg(long, conflicts_with = "plan")]
    pub each_field: bool,
    /// The farm and the vehicle.
    #[command(flatten)]
    pub site: SiteOptions,
    /// Drive a plan from elsewhere, if the checker accepts it
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// The soil, the build of the vehicle and the noise.
    #[command(flatten)]
    pub conditions: ConditionOptions,
    /// How the missions are driven and recorded.
    #[command(flatten)]
    pub run: RunOptions,
}

/// The farm and the vehicle.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteOptions {
    /// The farm and its options.
    #[command(flatten)]
    pub farm: Farm,
    /// The file of parameters.
    #[command(flatten)]
    pub params: ParamsFile,
    /// What the shield sees by: `planar`, which sees no crop, or `sweep` for a spinning lidar
    /// [default: as in --params]
    #[arg(long, value_name = "SOURCE")]
    pub scan: Option<ScanSource>,
}

impl SiteOptions {
    /// Reads the parameters, and gives them the chosen scanner.
    pub fn read_params(&self) -> Result<Params> {
        let mut params = self.params.read()?;
        let scanner = &mut params.vehicle.scan;
        match self.scan {
            Some(ScanSource::Planar) => *scanner = scanner.planar(),
            Some(source) => scanner.source = source,
            None => {}
        }
        Ok(params)
    }
}

/// A file of parameters, or none for the defaults.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ParamsFile {
    /// The parameters of the vehicle and the task, in TOML [default: what `params` prints]
    #[arg(id = "params", long = "params", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl ParamsFile {
    /// Reads and checks the parameters.
    pub fn read(&self) -> Result<Params> {
        self.path.as_deref().map_or_else(|| Ok(Params::default()), params::read)
    }
}

/// A named set of conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConditionKind {
    /// Dry soil and the nominal vehicle
    #[default]
    Dry,
    /// Wet soil
    Wet,
    /// Dry soil, and a vehicle whose mass, lags and steering the seed draws
    Shifted,
}

/// The conditions under which edge costs are simulated and missions are driven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConditionOptions {
    /// The soil and the build of the vehicle
    #[arg(id = "conditions", long = "conditions", value_name = "KIND")]
    #[arg(value_enum, default_value_t, ignore_case = true)]
    pub kind: ConditionKind,
    /// The water in the soil, from 0 to 2, in place of that of the conditions: 0.5 is dry, 1.15 wet
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub soil_water: Option<f64>,
    /// Add noise to the sensors, and spread to the lags and the steering
    #[arg(long)]
    pub noise: bool,
    /// From 0 to 3. Each level lowers the lateral and braking limits of the speed profile by 20 %
    #[arg(long, value_name = "LEVEL", default_value_t)]
    #[arg(value_parser = value_parser!(u32).range(0..Grip::LEVELS.len() as i64))]
    pub grip: u32,
}

impl ConditionOptions {
    /// The conditions for the simulator, with the vehicle that a seed draws.
    pub fn draw(self, seed: u64) -> Result<Conditions> {
        let kind = match self.kind {
            ConditionKind::Dry => Condition::Dry,
            ConditionKind::Wet => Condition::Wet,
            ConditionKind::Shifted => Condition::Shifted,
        };
        let mut conditions = kind.conditions(seed);
        conditions.soil_water = self.soil_water.unwrap_or(conditions.soil_water);
        if self.noise {
            let noisy = conditions.noisy(seed);
            let wire_spread = noisy.wire_spread.max(conditions.wire_spread);
            conditions = Conditions { wire_spread, ..noisy };
        }
        Ok(conditions.check().map(|()| conditions)?)
    }

    /// The grip of the chosen level.
    pub fn grip(self) -> Result<Grip> {
        Grip::LEVELS.get(self.grip as usize).copied().context("grip is from 0 to 3")
    }
}

/// How missions are driven and recorded, on any farm.
#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunOptions {
    /// What corrects the reference driver: zero, random, hostile, or the ONNX file of a trained actor.
    /// Or what proposes chunks: chunks (the default one) or weave. Or adversary, whose whole commands
    /// aim at the nearest object or forbidden ground
    #[arg(long, value_name = "NAME|FILE", default_value_t)]
    pub policy: PolicySource,
    /// How much of the policy's action applies, from 0 to 1 [default: 1, and 0 for zero]
    #[arg(long, value_name = "X", value_parser = parse_gain, allow_negative_numbers = true)]
    pub gain: Option<f64>,
    /// Which stages of the chain are left out.
    #[command(flatten)]
    pub baseline: Baseline,
    /// From this time on: empty-scan, dead-scan, nan-scan, stale-scan, nan-pose, silent-controller
    /// or weak-brakes
    #[arg(long, value_name = "KIND@SECONDS")]
    pub fault: Option<TimedFault>,
    /// Lay the objects of a file along each mission. If the file has a route, that is the mission
    #[arg(long, value_name = "FILE", conflicts_with = "traffic")]
    pub scenario: Option<PathBuf>,
    /// Generate objects for each mission: of each script, or of some, as in --traffic=walk,lead
    #[arg(long, value_name = "SCRIPTS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    pub traffic: Option<Vec<Script>>,
    /// Write the generated scenario of the first mission that fails, or else of the first
    #[arg(long, value_name = "FILE", requires = "traffic", conflicts_with = "scenario")]
    pub save_scenario: Option<PathBuf>,
    /// Decides the noise, the objects, the policy's random actions and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t)]
    pub seed: u64,
    /// Drive each mission so many times, each with a seed of its own
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().repeat)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// How many vehicles each thread drives in turn. It changes no result
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().slots)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_SLOTS.into()))]
    pub slots: u32,
    /// Which waiting mission is driven next. It changes no result
    #[arg(long, default_value = "longest-first", value_parser = order_parser())]
    pub order: Order,
    /// The files that record the drives.
    #[command(flatten)]
    pub outputs: Outputs,
}

/// The most vehicles that one thread drives in turn.
pub const MAX_SLOTS: u32 = 4096;

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            policy: PolicySource::default(),
            gain: None,
            baseline: Baseline::default(),
            fault: None,
            scenario: None,
            traffic: None,
            save_scenario: None,
            seed: 0,
            repeat: 1,
            slots: 1,
            order: Order::default(),
            outputs: Outputs::default(),
        }
    }
}

impl RunOptions {
    /// The gain that was given, or else the default for the policy.
    pub fn gain(&self) -> f64 {
        self.gain.unwrap_or(match self.policy {
            PolicySource::BuiltIn(policy) => policy.default_gain(),
            _ => 1.0,
        })
    }

    /// Refuses the first option that is out of its range.
    pub fn check(&self) -> Result<()> {
        self.fault.map(TimedFault::onset).transpose().context("fault")?;
        ensure!(self.repeat > 0, "repeat is 1 or more");
        ensure!((1..=MAX_SLOTS).contains(&self.slots), "slots is from 1 to {MAX_SLOTS}");
        check_gain(self.gain()).map(drop)
    }
}

/// Refuses a gain that is not from 0 to 1.
#[inline]
pub fn check_gain(gain: f64) -> Result<f64> {
    Ok(within("gain", gain, 0.0..=1.0).map(|()| gain)?)
}

fn parse_gain(text: &str) -> Result<f64> {
    text.parse().ok().and_then(|gain| check_gain(gain).ok()).context("a gain is from 0 to 1")
}

fn order_parser() -> impl TypedValueParser<Value = Order> {
    PossibleValuesParser::new(["longest-first", "as-queued"]).try_map(|name| names::parse(&name))
}

/// Leaves stages out of the chain, to show what they are worth. Only the simulator allows that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Baseline {
    /// Leave out the guard, as a baseline
    #[arg(long, conflicts_with = "unshielded")]
    pub unguarded: bool,
    /// Leave out the guard, the shield and the launch hold, as a baseline
    #[arg(long)]
    pub unshielded: bool,
}

impl Baseline {
    /// The stages that remain.
    pub fn stages(self) -> Stages {
        match (self.unshielded, self.unguarded) {
            (true, _) => Stages::Unshielded,
            (_, true) => Stages::Unguarded,
            _ => Stages::Shielded,
        }
    }
}

/// A fault that is injected into each mission.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedFault {
    /// What breaks.
    pub kind: Fault,
    /// The mission time from which it stays broken.
    pub time_s: f64,
}

impl TimedFault {
    /// The fault with the control step from which it acts.
    pub fn onset(self) -> Result<(Fault, u64)> {
        let Self { kind, time_s } = self;
        ensure!(time_s >= 0.0 && time_s.is_finite(), "the time must be finite and not negative");
        Ok((kind, (time_s / STEP_S).round() as u64))
    }
}

impl FromStr for TimedFault {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, time) =
            text.split_once('@').context("expected a kind and a time, as in dead-scan@20")?;
        let time_s = time.trim().trim_end_matches('s').parse().context("the time is in seconds")?;
        let fault = Self { kind: names::parse(kind)?, time_s };
        fault.onset().map(|_| fault)
    }
}

/// The files that record a drive.
#[derive(Clone, Debug, Default, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outputs {
    /// Write a CSV with a row for each control step
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write an MCAP log, for Foxglove and for `replay`
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Draw the path, the driven track, the objects and the shield's interventions
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

/// How a vehicle that takes skills starts and behaves.
#[derive(Clone, Copy, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SkillOptions {
    /// Start here, in map metres and radians, and not at home
    #[arg(long, value_name = "X,Y,YAW", allow_hyphen_values = true, value_parser = parse_pose)]
    pub start: Option<Pose>,
    /// No skill drives faster than this, in m/s
    #[arg(long = "speed-cap", value_name = "MPS")]
    pub speed_cap_mps: Option<f64>,
    /// A skill is blocked when the shield or the guard has held the vehicle for this long
    #[arg(long, value_name = "SECONDS", default_value_t = SkillOptions::default().blocked_s)]
    pub blocked_s: f64,
    /// Decides the noise and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t)]
    pub seed: u64,
}

impl Default for SkillOptions {
    fn default() -> Self {
        let skills::Settings { speed_cap_mps, blocked_s, .. } = Default::default();
        Self { start: None, speed_cap_mps, blocked_s, seed: 0 }
    }
}

impl SkillOptions {
    /// The settings of the skills, unless this vehicle cannot run with them.
    pub fn settings(self, params: &Params, grip: Grip) -> Result<skills::Settings> {
        let Self { speed_cap_mps, blocked_s, .. } = self;
        let settings = skills::Settings { speed_cap_mps, blocked_s, grip };
        Ok(settings.check(params).map(|()| settings)?)
    }
}

/// Reads `X,Y,YAW`.
pub fn parse_pose(text: &str) -> Result<Pose> {
    let numbers =
        text.split(',').map(|part| part.trim().parse().ok().filter(|x: &f64| x.is_finite()));
    let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
    let [x, y, yaw] = numbers.context("expected three numbers, as in 12.5,-40,1.57")?;
    Ok(Pose { x, y, yaw })
}

/// What a planner minimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Cost {
    /// The fuel and the ground energy of simulated drives, as `run` plans
    #[default]
    Energy,
    /// The metres driven
    Length,
}
