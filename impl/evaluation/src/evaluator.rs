//! A farm with its edge costs, which plans a mission for each run of a study and makes the jobs.

use std::collections::BTreeSet;
use std::sync::Arc;

use fieldproof_fleet::traffic::Generator;
use fieldproof_fleet::{Course, Error, Fleet, Job, Params, Stages, length_costs, mix};
use fieldproof_map::Map;
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Grip, Mission, Path, Start};
use fieldproof_sim::{Conditions, params::within};
use serde::{Deserialize, Serialize};

use crate::missions::{self, Listed};
use crate::study::{Route, Run, Study};
use crate::{Condition, Settings};

/// A farm with its edge costs, on which any number of policies can be judged.
#[derive(Clone, Debug)]
pub struct Evaluator<'a> {
    /// The fleet that drives. Its threads and slots change no result.
    pub fleet: Fleet<'a>,
    pub(crate) map: &'a Map,
    pub(crate) params: &'a Params,
    pub(crate) settings: Settings,
    /// The suite's missions, as many as the settings allow.
    pub(crate) suite: Vec<Listed>,
    /// A mission to each field alone, as many as the settings allow.
    pub(crate) single_fields: Vec<Vec<usize>>,
    /// In the order of [`Condition::ALL`].
    edge_costs: Vec<EdgeCosts>,
    lengths: EdgeCosts,
}

/// All that decides a job. The seed follows from the route's fields and the noise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key {
    pub route: Arc<Route>,
    condition: Condition,
    noise: u64,
    gain_bits: u64,
    pub stages: Stages,
    has_traffic: bool,
    time_limit_bits: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct KeyedJob {
    pub key: Key,
    pub job: Job,
    pub is_traced: bool,
}

type Prepared = (Arc<Route>, Arc<Course>);

impl<'a> Evaluator<'a> {
    /// Asks `costs` for the edge costs of each [`Condition`], once. It may be
    /// [`fieldproof_fleet::simulated_costs`], or a cache of them.
    pub fn new<E: From<Error>>(
        map: &'a Map,
        params: &'a Params,
        settings: Settings,
        mut costs: impl FnMut(&Conditions) -> Result<EdgeCosts, E>,
    ) -> Result<Self, E> {
        within("gain", settings.gain, 0.0..=1.0).map_err(Error::from)?;
        let fleet = Fleet::new(&map.land, params).map_err(Error::from)?;
        let edge_costs = Condition::ALL.iter().map(|set| costs(&set.conditions(settings.seed)));
        let (edge_costs, lengths) =
            (edge_costs.collect::<Result<_, _>>()?, length_costs(map, params));
        let limit = settings.missions.map_or(usize::MAX, usize::from);
        let splits: Vec<_> = map.fields.iter().map(|field| field.split).collect();
        let suite = missions::draw(&splits, settings.seed).into_iter().take(limit).collect();
        let single_fields = (0..splits.len()).take(limit).map(|field| vec![field]).collect();
        Ok(Self { fleet, map, params, settings, suite, single_fields, edge_costs, lengths })
    }

    /// The inputs that decide the drives, beside the policy and the map.
    pub fn inputs(&self) -> (Settings, &Params, &[EdgeCosts]) {
        (self.settings, self.params, &self.edge_costs)
    }

    pub(crate) fn names(&self, fields: &[usize]) -> Vec<String> {
        fields.iter().map(|&field| self.map.fields[field].name.clone()).collect()
    }

    /// The job of each run of one mission. A run without a feasible plan has none.
    pub(crate) fn jobs(
        &self,
        study: &Study,
        fields: &[usize],
    ) -> Result<Vec<Option<KeyedJob>>, Error> {
        let Evaluator { map, edge_costs, lengths, .. } = self;
        let mut jobs = vec![None; study.runs.len()];
        let mut known = Vec::new();
        for costs_of in study.runs.iter().map(|run| run.costs_of).collect::<BTreeSet<_>>() {
            let edge_costs = costs_of.map_or(lengths, |condition| &edge_costs[condition as usize]);
            let mission = Mission::new(map, edge_costs, fields, &Start::Home)?;
            let best = self.prepare(&mission, Planner::Best, &mut known)?;
            for planner in [Planner::Best, Planner::NearestFirst, Planner::AsListed] {
                let is_its = |run: &Run| (run.costs_of, run.planner) == (costs_of, planner);
                let prepared = match planner {
                    Planner::Best => best.clone(),
                    _ if !study.runs.iter().any(is_its) => None,
                    _ => self.prepare(&mission, planner, &mut known)?,
                };
                let Some(prepared) = prepared else { continue };
                // A longer plan gets no more time than the best one.
                let other = best.as_ref().filter(|best| best.0 != prepared.0);
                let time_limit_s = other.map(|(_, course)| self.params.time_limit_s(&course.path));
                for (slot, run) in jobs.iter_mut().zip(&study.runs).filter(|it| is_its(it.1)) {
                    let (key, job) = self.job(&prepared, run, time_limit_s)?;
                    *slot = Some(KeyedJob { key, job, is_traced: study.traced == Some(*run) });
                }
            }
        }
        Ok(jobs)
    }

    /// The course of a planner, unless it finds no plan. Equal routes share one.
    fn prepare(
        &self,
        mission: &Mission,
        planner: Planner,
        known: &mut Vec<Prepared>,
    ) -> Result<Option<Prepared>, Error> {
        let Evaluator { map, params, .. } = self;
        let plan = match mission.plan(planner, &Search::default()) {
            Err(cause) if cause.is_no_plan() => return Ok(None),
            plan => plan?,
        };
        let legs = mission.legs(&plan)?;
        let route = Route {
            visits: plan.visits.iter().map(|at| (at.field, at.entry, at.clockwise)).collect(),
            edges: legs.iter().map(|leg| leg.edges.clone()).collect(),
        };
        if let Some(same) = known.iter().find(|(other, _)| **other == route) {
            return Ok(Some(same.clone()));
        }
        let path = Path::new(&map.land, &legs, &params.limits(Grip::Unknown))?;
        known.push((Arc::new(route), Arc::new(Course::new(map, path))));
        Ok(known.last().cloned())
    }

    fn job(
        &self,
        prepared: &Prepared,
        run: &Run,
        time_limit_s: Option<f64>,
    ) -> Result<(Key, Job), Error> {
        let ((route, course), Evaluator { map, params, settings, .. }) = (prepared.clone(), self);
        let &Run { condition, noise, gain, stages, has_traffic, .. } = run;
        // The same for each plan, soil and gain, so that two of them differ in nothing else.
        let of_fields = course.fields.iter().fold(0, |bits, &field| bits ^ mix(field as u64));
        let seed = mix(mix(mix(settings.seed) ^ noise) ^ of_fields);
        let calm = condition.conditions(settings.seed);
        let conditions = if noise == 0 { calm } else { calm.noisy(mix(seed)) };
        let generate = || Generator::default().generate(&map.land, params, &course, seed);
        let scenario = has_traffic.then(|| generate().lay(&course)).transpose()?;
        let (gain_bits, time_limit_bits) = (gain.abs().to_bits(), time_limit_s.map(f64::to_bits));
        let key = Key { route, condition, noise, gain_bits, stages, has_traffic, time_limit_bits };
        Ok((
            key,
            Job { conditions, seed, gain, stages, scenario, time_limit_s, ..Job::new(course) },
        ))
    }
}
