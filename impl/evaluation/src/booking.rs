//! Plans a mission for each run of a study, and makes the jobs.

use std::collections::BTreeSet;
use std::sync::Arc;

use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{Grip, Mission, Path, Start};
use serde::{Deserialize, Serialize};

use crate::study::{Route, Run, Study};
use crate::{Condition, Evaluator};
use fieldproof_fleet::mix;
use fieldproof_fleet::traffic::Generator;
use fieldproof_fleet::{Course, Error, Job, Stages};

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
pub(crate) struct Booked {
    pub key: Key,
    pub job: Job,
    pub is_traced: bool,
}

type Prepared = (Arc<Route>, Arc<Course>);

impl Evaluator<'_> {
    /// The job of each run of one mission.
    pub(crate) fn book(
        &self,
        study: &Study,
        fields: &[usize],
    ) -> Result<Vec<Option<Booked>>, Error> {
        let Evaluator { map, edge_costs, lengths, .. } = self;
        let mut booked = vec![None; study.runs.len()];
        let mut known = Vec::new();
        for priced in study.runs.iter().map(|run| run.priced).collect::<BTreeSet<_>>() {
            let edge_costs = priced.map_or(lengths, |condition| &edge_costs[condition as usize]);
            let mission = Mission::new(map, edge_costs, fields, &Start::Home)?;
            let best = self.prepare(&mission, Planner::Best, &mut known)?;
            for planner in [Planner::Best, Planner::NearestFirst, Planner::AsListed] {
                let is_its = |run: &Run| (run.priced, run.planner) == (priced, planner);
                let prepared = match planner {
                    Planner::Best => best.clone(),
                    _ if !study.runs.iter().any(is_its) => None,
                    _ => self.prepare(&mission, planner, &mut known)?,
                };
                let Some(prepared) = prepared else { continue };
                // A longer plan gets no more time than the best one.
                let other = best.as_ref().filter(|best| best.0 != prepared.0);
                let time_limit_s = other.map(|(_, course)| self.params.time_limit_s(&course.path));
                for (booked, run) in booked.iter_mut().zip(&study.runs).filter(|it| is_its(it.1)) {
                    let is_traced = study.traced == Some(*run);
                    *booked = Some(self.job(&prepared, run, time_limit_s, is_traced)?);
                }
            }
        }
        Ok(booked)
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
        (route, course): &Prepared,
        run: &Run,
        time_limit_s: Option<f64>,
        is_traced: bool,
    ) -> Result<Booked, Error> {
        let &Run { condition, noise, gain, stages, has_traffic, .. } = run;
        let common_seed = self.settings.seed;
        // The same for each plan, soil and gain, so that two of them differ in nothing else.
        let of_fields = course.fields.iter().fold(0, |bits, &field| bits ^ mix(field as u64));
        let seed = mix(mix(mix(common_seed) ^ noise) ^ of_fields);
        let calm = condition.conditions(common_seed);
        let conditions = if noise == 0 { calm } else { calm.noisy(mix(seed)) };
        let Evaluator { map, params, .. } = self;
        let generate =
            || Generator::default().generate(&map.land, params, course, seed).lay(course);
        let scenario = has_traffic.then(generate).transpose()?;
        Ok(Booked {
            key: Key {
                route: route.clone(),
                condition,
                noise,
                gain_bits: gain.abs().to_bits(),
                stages,
                has_traffic,
                time_limit_bits: time_limit_s.map(f64::to_bits),
            },
            job: Job {
                conditions,
                seed,
                gain,
                stages,
                scenario,
                time_limit_s,
                ..Job::new(course.clone())
            },
            is_traced,
        })
    }
}
