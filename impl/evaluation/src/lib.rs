//! Judges a policy: the [`Protocol`] with its acceptance rules, the suite with its tracks, and its
//! [`Safety`] among objects.
//!
//! ```
//! use fieldproof_evaluation::{Evaluator, Settings};
//! use fieldproof_fleet::{BuiltIn, Params, simulated_costs};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::Grip;
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 4), params.turning())?;
//! let settings = Settings { missions: 1.try_into().ok(), ..Settings::default() };
//! let evaluator = Evaluator::new(&map, &params, settings, |conditions| {
//!     Ok::<_, Box<dyn std::error::Error>>(simulated_costs(&map, &params, conditions, Grip::Unknown)?)
//! })?;
//! let evaluation = evaluator.evaluate(&BuiltIn::Random, |_done, _all| ())?;
//! assert!(evaluation.protocol.unwrap().rules.reproduces.answer);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod booking;
mod metrics;
pub mod missions;
mod protocol;
pub mod rules;
mod safety;
mod shares;
pub mod statistics;
mod study;
mod suite;
mod summary;

use std::num::NonZero;

use bench::Bench;
pub use fieldproof_fleet::score::Ended;
use fieldproof_map::Map;
use fieldproof_route::EdgeCosts;
use fieldproof_sim::Conditions;
use fieldproof_sim::params::within;
pub use metrics::{METRICS, Metric, metrics};
pub use protocol::{Cell, GAINS, NOISY_RUNS, Protocol, SOILS, Shown};
pub use safety::{Safety, SafetyCell};
use serde::{Deserialize, Serialize};
pub use shares::Share;
use study::Study;
pub use suite::{ENTRANTS, Entrant, Group, Row, Suite, Track};
pub use summary::Summary;

pub use fieldproof_fleet::Error;
use fieldproof_fleet::traffic::Incidents;
use fieldproof_fleet::{Digest, Fleet, Params, Policy, Stages, length_costs};

/// What to evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settings {
    /// Decides the suite's missions, the objects, the noise and the shifted vehicle.
    pub seed: u64,
    /// The policy's gain in the suite and among objects. The protocol has its own [`GAINS`].
    pub gain: f64,
    /// The chain that the policy drives behind. The reference driver always has all of it.
    pub stages: Stages,
    /// One part alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Part>,
    /// Only the first so many missions of each part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missions: Option<NonZero<usize>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, gain: 1.0, stages: Stages::Shielded, only: None, missions: None }
    }
}

/// A part of the evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Each field alone at each gain, and the acceptance rules.
    Protocol,
    /// The missions of 1 to 8 fields, on each track.
    Suite,
    /// Each field alone among generated objects.
    Safety,
}

/// A set of conditions that has prices of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Dry soil and the nominal vehicle.
    Dry,
    /// Wet soil and the nominal vehicle.
    Wet,
    /// Dry soil, and one vehicle drawn from the full spread and shift.
    Shifted,
}

impl Condition {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Dry, Self::Wet, Self::Shifted];

    /// The seed draws the shifted vehicle.
    pub fn conditions(self, seed: u64) -> Conditions {
        match self {
            Self::Dry => Conditions::DRY,
            Self::Wet => Conditions::WET,
            Self::Shifted => Conditions::shifted(seed),
        }
    }
}

/// A priced farm, on which any number of policies can be judged.
#[derive(Clone, Debug)]
pub struct Evaluator<'a> {
    /// Its threads and slots change no result.
    pub fleet: Fleet<'a>,
    map: &'a Map,
    params: &'a Params,
    settings: Settings,
    /// In the order of [`Condition::ALL`].
    edge_costs: Vec<EdgeCosts>,
    lengths: EdgeCosts,
}

/// All that was found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// What was asked for.
    pub settings: Settings,
    /// Whether the vehicle is electric, and so has more [`metrics()`].
    #[serde(skip)]
    pub is_electric: bool,
    /// The count of drives. No two had the same route, conditions, seed, gain and stages.
    pub drives: usize,
    /// Their control steps.
    pub steps: u64,
    /// A hash of each state of each.
    pub digest: Digest,
    /// The incidents of all drives with the guard.
    pub guarded: Incidents,
    /// Those of the policy's drives without it, if it is judged as a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Incidents>,
    /// Unless only another part was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    /// The same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<Suite>,
    /// The same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safety: Option<Safety>,
}

impl Evaluation {
    /// Whether no guarded drive hit anything, and gain 0 reproduces the reference driver.
    pub fn ok(&self) -> bool {
        self.guarded.hits() == 0 && self.protocol.iter().all(|it| it.rules.reproduces.answer)
    }

    /// Whether it has a part that is scored by [`METRICS`], with the fuel and the regret.
    pub fn has_costs(&self) -> bool {
        self.protocol.is_some() || self.suite.is_some()
    }
}

/// What is to be driven for the parts that were asked for.
struct Studies {
    drawn: Vec<missions::Listed>,
    protocol: Option<[Study; 2]>,
    suite: Option<Study>,
    safety: Option<Study>,
}

impl Studies {
    fn all(&self) -> impl Iterator<Item = &Study> {
        self.protocol.iter().flatten().chain(&self.suite).chain(&self.safety)
    }
}

impl<'a> Evaluator<'a> {
    /// Asks `price` once for each [`Condition`]. It may be [`fieldproof_fleet::simulated_costs`], or a cache
    /// of them.
    pub fn new<E: From<Error>>(
        map: &'a Map,
        params: &'a Params,
        settings: Settings,
        mut price: impl FnMut(&Conditions) -> Result<EdgeCosts, E>,
    ) -> Result<Self, E> {
        within("gain", settings.gain, 0.0..=1.0).map_err(Error::from)?;
        let fleet = Fleet::new(&map.land, params).map_err(Error::from)?;
        let edge_costs = Condition::ALL.iter().map(|set| price(&set.conditions(settings.seed)));
        let edge_costs = edge_costs.collect::<Result<_, _>>()?;
        Ok(Self { fleet, map, params, settings, edge_costs, lengths: length_costs(map, params) })
    }

    /// Drives it all. `progress` hears how much of how much work is done. The policy is not asked
    /// at gain 0, where the residual law passes the base command on whatever the action.
    pub fn evaluate(
        &self,
        policy: &(impl Policy + ?Sized),
        progress: impl FnMut(usize, usize),
    ) -> Result<Evaluation, Error> {
        self.evaluate_on(Bench::new(self), policy, progress)
    }

    /// What decides the drives, beside the policy and the map.
    pub fn premises(&self) -> (Settings, &Params, &[EdgeCosts]) {
        (self.settings, self.params, &self.edge_costs)
    }

    fn studies(&self) -> Studies {
        let Settings { seed, only, missions: most, .. } = self.settings;
        let most = most.map_or(usize::MAX, NonZero::get);
        let splits: Vec<_> = self.map.fields.iter().map(|field| field.split).collect();
        let mut drawn = missions::draw(&splits, seed);
        drawn.truncate(most);
        let (is_asked, fields) = (|part| only.is_none_or(|it| it == part), splits.len().min(most));
        let protocol =
            is_asked(Part::Protocol).then(|| protocol::studies(fields, &drawn, &self.settings));
        let suite = is_asked(Part::Suite).then(|| suite::study(&drawn, &self.settings));
        let safety = is_asked(Part::Safety).then(|| safety::study(fields, &self.settings));
        Studies { drawn, protocol, suite, safety }
    }

    fn evaluate_on(
        &self,
        mut bench: Bench,
        policy: &(impl Policy + ?Sized),
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Evaluation, Error> {
        let studies = self.studies();
        let (mut done, all) = (0, studies.all().map(Study::work).sum());
        let Studies { drawn, protocol, suite, safety } = studies;
        let mut drive = |study| {
            bench.drive(study, policy, |work| {
                done += work;
                progress(done, all);
            })
        };
        let protocol = match protocol {
            Some([alone, tours]) => Some(Protocol::new(self, &drive(alone)?, &drive(tours)?)),
            None => None,
        };
        let suite =
            suite.map(&mut drive).transpose()?.map(|table| Suite::new(self, &drawn, &table));
        let safety = safety.map(drive).transpose()?.map(|table| Safety::new(self, &table));
        let (drives, steps, digest) = bench.totals();
        let (guarded, baseline) =
            (bench.incidents(true).unwrap_or_default(), bench.incidents(false));
        let settings = self.settings;
        Ok(Evaluation {
            settings,
            is_electric: self.params.vehicle.drive.electric,
            drives,
            steps,
            digest,
            guarded,
            baseline,
            protocol,
            suite,
            safety,
        })
    }

    fn metrics(&self) -> &'static [Metric] {
        metrics(self.params.vehicle.drive.electric)
    }

    fn names(&self, fields: &[usize]) -> Vec<String> {
        fields.iter().map(|&field| self.map.fields[field].name.clone()).collect()
    }
}
