//! Training episodes. `fieldproof/envs.py` gives them Gymnasium's form.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Context, bail};
use fieldproof::checked::action::Normalised;
use fieldproof::checked::reward::Variant;
use fieldproof::fleet::StepReward;
use fieldproof::fleet::episodes::{self, Envs, Group, Missions, Settings, Transition, frame};
use fieldproof::hypotheses;
use fieldproof::route::Grip;
use fieldproof::sim::Conditions;
use fieldproof::world::Site;
use fieldproof::{drive, farm, map};
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::calls::long;
use crate::errors::Result;
use crate::farm::{Map, Params};
use crate::keywords::{CHAIN_KEYWORDS, Keywords, Kwargs};
use crate::missions::Fields;
use crate::values::{integer, name, word, words};

/// The numbers of a transition, before those of [`StepReward::NAMES`].
const FIGURES: [&str; 5] = ["stepped", "reward", "intervened", "violated", "cross_track_m"];

const SPLIT_ARGUMENT: &str = "missions, unless \"all\" or a list";

#[derive(FromPyObject)]
enum MissionChoice {
    Split(String),
    Listed(Vec<Fields>),
}

/// Planned missions, and the rules by which training episodes are drawn from them.
///
/// `extent` is "segment" or "mission". `map` is the built-in farm unless one is given, and `params`
/// are those of the map. `missions` is "train", "validation", "test" or "all" for each such field
/// alone, or a list of fields and of lists of fields. `action` is "residual" or "flat", and `gain`
/// how much of it applies. `groups` are the parts of the observation; by default, all that suit the
/// action. `reward` is "v1", "bounded" or "residual", in place of the variant of the parameters.
/// Each episode draws its soil water from the range `soil_water`, and `max_episode_steps` truncates
/// it early.
#[pyclass(module = "fieldproof", frozen)]
pub struct Episodes(Arc<episodes::Episodes>);

#[pymethods]
impl Episodes {
    #[new]
    #[pyo3(signature = (
        extent, *, map=None, missions=None, action="residual", groups=None, reward=None, shaping=true,
        soil_water=None, noise=true, max_episode_steps=None, **options,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        extent: &str,
        map: Option<Py<Map>>,
        missions: Option<MissionChoice>,
        action: &str,
        groups: Option<Vec<String>>,
        reward: Option<&str>,
        shaping: bool,
        soil_water: Option<[f64; 2]>,
        noise: bool,
        #[pyo3(from_py_with = integer)] max_episode_steps: Option<NonZero<u64>>,
        options: Option<Kwargs>,
    ) -> Result<Self> {
        let Keywords { run, params, .. } = Keywords::read("Episodes", options, &[CHAIN_KEYWORDS])?;
        let (defaults, action) = (Settings::default(), word("action", action)?);
        let mut settings = Settings {
            extent: word("extent", extent)?,
            action,
            gain: run.gain.unwrap_or(defaults.gain),
            stages: run.baseline.stages(),
            groups: groups.map_or(Ok(Group::usual(action).into()), |it| words("groups", &it))?,
            reward: reward.map(variant).transpose()?,
            shaping,
            soil_water: soil_water.unwrap_or(defaults.soil_water),
            noise,
            max_steps: max_episode_steps,
            missions: defaults.missions,
        };
        let Site { map, params, .. } = match map {
            Some(map) => map.get().site(params)?,
            None => Map::open(py, farm::Farm::default(), params)?.0,
        };
        settings.missions = missions.map_or(Ok(settings.missions), |given| given.on(&map))?;
        long(py, move || {
            let edge_costs = drive::edge_costs(&map, &params, &Conditions::DRY, Grip::Unknown)?;
            Ok(Self(episodes::Episodes::new(map, &params, &edge_costs, settings)?.into()))
        })
    }

    /// The name, the shape and the two bounds of each group, in the order of a row.
    #[getter]
    fn groups(&self) -> Vec<(String, Vec<usize>, f32, f32)> {
        let describe = |&(group, _): &(Group, usize)| {
            let [least, most] = group.bounds(self.0.params());
            (name(group), group.shape(self.0.params()), least, most)
        };
        self.0.layout().groups().iter().map(describe).collect()
    }

    /// The parameters, with what the settings changed.
    #[getter]
    fn params(&self) -> Params {
        Params(*self.0.params())
    }

    /// The fields of each mission, in the order of their visit.
    #[getter]
    fn missions(&self) -> Vec<Vec<&str>> {
        let name = |&field: &usize| &*self.0.map().fields[field].name;
        self.0.courses().iter().map(|course| course.fields.iter().map(name).collect()).collect()
    }

    /// A warning for each hypothesis of the theorems that these parameters and this map do not meet.
    fn unmet_hypotheses(&self, py: Python) -> Result<Vec<String>> {
        let episodes = self.0.clone();
        long(py, move || {
            let judged = hypotheses::all(episodes.params(), episodes.map());
            Ok(judged.iter().filter_map(hypotheses::Hypothesis::warning).collect())
        })
    }
}

impl MissionChoice {
    fn on(self, map: &map::Map) -> anyhow::Result<Missions> {
        match self {
            Self::Split(split) if split == "all" => Ok(Missions::EachField),
            Self::Split(split) => word(SPLIT_ARGUMENT, &split).map(Missions::Split),
            Self::Listed(all) => {
                let missions = all.iter().map(|fields| fields.indices(map));
                missions.collect::<anyhow::Result<_>>().map(Missions::Listed)
            }
        }
    }
}

fn variant(name: &str) -> anyhow::Result<Variant> {
    Ok(match name {
        "v1" => Variant::V1,
        "bounded" => Variant::Bounded,
        "residual" => Variant::Residual,
        _ => bail!("reward: unknown variant `{name}`, expected `v1`, `bounded` or `residual`"),
    })
}

self_cell::self_cell!(
    struct Owned {
        owner: Arc<episodes::Episodes>,
        #[covariant]
        dependent: Envs,
    }
);

/// A batch of environments on some episodes, which write into the caller's arrays without the GIL.
#[pyclass(module = "fieldproof")]
pub struct EpisodeSlots {
    owned: Owned,
    /// The process that has the threads of the pool.
    process: u32,
}

impl EpisodeSlots {
    fn with_envs<T>(&mut self, work: impl FnOnce(&mut Envs) -> T) -> T {
        let is_forked = self.process != std::process::id();
        self.owned.with_dependent_mut(|_, envs| {
            // After a fork its threads are gone, and may have held its locks.
            std::mem::forget(envs.pool.take_if(|_| is_forked));
            work(envs)
        })
    }
}

#[pymethods]
impl EpisodeSlots {
    /// The numbers that `step` writes for each environment, before the terms.
    #[classattr]
    const FIGURES: [&str; 5] = FIGURES;
    /// The terms of the reward, in the order of their sum.
    #[classattr]
    const TERMS: [&str; 14] = StepReward::NAMES;

    #[new]
    #[pyo3(signature = (episodes, count, threads))]
    fn new(
        episodes: &Episodes,
        #[pyo3(from_py_with = integer)] count: usize,
        #[pyo3(from_py_with = integer)] threads: NonZero<usize>,
    ) -> Result<Self> {
        let mut owned = Owned::try_new(episodes.0.clone(), |episodes| Envs::new(episodes, count))?;
        let threads = threads.get().min(count);
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = (threads > 1).then(|| builder.build()).transpose()?;
        owned.with_dependent_mut(|_, envs| envs.pool = pool);
        Ok(Self { owned, process: std::process::id() })
    }

    /// Resets the chosen environments, and writes a row of observations for all.
    fn reset(
        &mut self,
        py: Python,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        mut observations: PyReadwriteArray2<f32>,
    ) -> Result<()> {
        let rows = rows_of(&mut observations)?;
        Ok(py.detach(|| self.with_envs(|envs| envs.reset(&chosen, &seeds, rows)))?)
    }

    /// Steps each environment, or resets one whose episode had ended, and writes a row of
    /// observations and one of numbers. It gives the index and the ending of each episode that ends,
    /// and whether that is a truncation.
    fn step(
        &mut self,
        py: Python,
        actions: PyReadonlyArray2<f64>,
        mut observations: PyReadwriteArray2<f32>,
        mut numbers: PyReadwriteArray2<f64>,
    ) -> Result<Vec<(usize, String, bool)>> {
        let actions = actions.as_array();
        let actions = actions
            .rows()
            .into_iter()
            .map(|row| (row.len() == 2).then(|| Normalised { curvature: row[0], speed: row[1] }));
        let actions: Vec<_> = actions.collect::<Option<_>>().context("an action is two numbers")?;
        let (rows, numbers) = (rows_of(&mut observations)?, rows_of(&mut numbers)?);
        py.detach(|| self.with_envs(|envs| envs.step(&actions, rows)))?;

        let transitions = || self.owned.borrow_dependent().transitions();
        let numbers = numbers.chunks_exact_mut(FIGURES.len() + StepReward::NAMES.len());
        numbers.zip(transitions()).for_each(|(row, transition)| write(transition, row));
        let ended = transitions().enumerate().filter_map(|(at, it)| Some((at, it?.ending?)));
        Ok(ended.map(|(at, ending)| (at, name(ending), ending.truncates())).collect())
    }

    /// The red, green and blue of a picture of one environment.
    fn frame<'py>(&self, py: Python<'py>, index: usize) -> Result<Bound<'py, PyArray3<u8>>> {
        let env = self.owned.borrow_dependent().iter().nth(index).context("no such environment")?;
        let drive = env.drive().ok_or(episodes::Error::NotReset)?;
        let pixels = PyArray1::from_vec(py, py.detach(|| frame::draw(drive)));
        Ok(pixels.reshape([frame::SIDE, frame::SIDE, 3])?)
    }
}

fn rows_of<'a, T: numpy::Element>(array: &'a mut PyReadwriteArray2<T>) -> Result<&'a mut [T]> {
    Ok(array.as_array_mut().into_slice().context("an array to write into must be in C order")?)
}

fn write(transition: Option<&Transition>, row: &mut [f64]) {
    let Some(&Transition { reward, intervened, violated, cross_track_m, .. }) = transition else {
        return row.fill(0.0);
    };
    let figures = [1.0, reward.total, intervened.into(), violated.into(), cross_track_m];
    row[..FIGURES.len()].copy_from_slice(&figures);
    row[FIGURES.len()..].copy_from_slice(&reward.parts());
}
