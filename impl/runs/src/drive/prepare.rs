//! Plans the fields that a user asks for, and makes a course of the plan.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::{Course, Job};
use fieldproof_inputs::farm;
use fieldproof_map::Map;
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Error, Mission, Path, Start, Visit};

use super::report::NotDriven;
use super::run::{Objects, Run};
use super::shadow::{self, Comparison};
use crate::farm::ground_report::GroundReport;

/// The fields or the plan of one mission.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The fields, by their index in the map. With none, a scenario's own route is driven.
    pub fields: Vec<usize>,
    /// A plan from elsewhere, which the checker has yet to see. Without one the planner makes it.
    pub visits: Option<Vec<Visit>>,
}

impl Request {
    /// A mission to the fields of some names. With none it goes to those of the plan, or else to all.
    pub fn new(map: &Map, names: &[String], visits: Option<Vec<Visit>>) -> Result<Self> {
        let fields = match &visits {
            Some(visits) if names.is_empty() => Visit::fields(visits),
            _ => farm::fields(map, names)?,
        };
        Ok(Self { fields, visits })
    }

    /// A mission to one field.
    pub fn to_field(field: usize) -> Self {
        Self { fields: vec![field], visits: None }
    }

    /// This one mission, or with `each_field` a mission to each of its fields.
    pub fn missions(self, each_field: bool) -> Result<Vec<Self>> {
        Ok(match (each_field, &self.visits) {
            (false, _) => vec![self],
            (true, None) => self.fields.into_iter().map(Self::to_field).collect(),
            (true, Some(_)) => bail!("give a plan or each_field, not both"),
        })
    }
}

/// A plan that the checker accepted, ready to drive.
#[derive(Clone)]
pub struct Planned {
    /// The visits, in the order of driving.
    pub visits: Vec<Visit>,
    /// The cost of the plan, at the edge costs that it was made for.
    pub cost_j: f64,
    /// The path that the vehicle follows.
    pub course: Arc<Course>,
    /// The public roads and the assumed ground of the path.
    pub ground: GroundReport,
}

/// The plan of a request or why it has none, and the shadow's comparison of the planning.
pub(super) type Prepared = (Result<Planned, NotDriven>, Compared);

impl Run<'_> {
    /// The plan that [`Self::drive`] would drive for a request.
    pub fn planned(&self, edge_costs: &EdgeCosts, request: &Request) -> Result<Planned, Error> {
        self.plan(edge_costs, request, None)
    }

    /// The first mission of a request, for a caller who takes its steps. It is an error if the
    /// request has no plan.
    pub fn first_job(&self, edge_costs: &EdgeCosts, request: &Request) -> Result<Job> {
        let planned = self.prepare(edge_costs, request, 0)?.0.map_err(|it| anyhow!(it.reason))?;
        self.with_objects(self.job(0, &planned.course))
    }

    /// Plans a request. `mission` is the first that will drive the request.
    pub(super) fn prepare(
        &self,
        edge_costs: &EdgeCosts,
        request: &Request,
        mission: usize,
    ) -> Result<Prepared> {
        let mut shadow = self.shadow.map(|shadow| shadow.start(self.params, mission));
        let planned = match self.plan(edge_costs, request, shadow.as_mut()) {
            Ok(planned) => Ok(planned),
            Err(Error::Refused(refusal)) if request.visits.is_some() => {
                Err(NotDriven::new("refused", format!("the checker refuses the plan: {refusal}")))
            }
            Err(cause) if cause.is_no_plan() => {
                Err(NotDriven::new("no_plan", format!("under these conditions {cause}")))
            }
            Err(cause) => return Err(cause.into()),
        };
        Ok((planned, shadow::compared(shadow)?))
    }

    fn plan(
        &self,
        edge_costs: &EdgeCosts,
        request: &Request,
        mut shadow: Option<&mut Box<dyn Comparison>>,
    ) -> Result<Planned, Error> {
        let route =
            self.objects.and_then(Objects::given).and_then(|scenario| scenario.route.as_ref());
        if let Some(route) = route.filter(|_| request.fields.is_empty()) {
            let course = Arc::new(route.course(&self.map.land, self.params, self.grip)?);
            let ground = GroundReport::new(self.map, &course.path);
            return Ok(Planned { visits: Vec::new(), cost_j: 0.0, course, ground });
        }
        let mission = Mission::new(self.map, edge_costs, &request.fields, &Start::Home)?;
        let plan = match &request.visits {
            Some(visits) => mission.judge(visits)?,
            None => {
                let plan = mission.plan(Planner::Best, &Search::default());
                if let Some(shadow) = &mut shadow {
                    shadow.planned(mission.costs(), plan.as_ref().ok().map(|plan| &plan.tour));
                }
                plan?
            }
        };
        let path =
            Path::new(&self.map.land, &mission.legs(&plan)?, &self.params.limits(self.grip))?;
        if let Some(shadow) = shadow {
            shadow.prepared(mission.costs(), &plan.tour, &path);
        }
        let ground = GroundReport::new(self.map, &path);
        let course = Arc::new(Course::new(self.map, path));
        Ok(Planned { visits: plan.visits, cost_j: plan.tour.cost, course, ground })
    }
}
