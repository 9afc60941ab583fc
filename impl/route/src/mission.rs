//! A mission's table of costs, its plans, and the legs of a plan.

use std::fmt::Debug;

use fieldproof_checked::WellFormed;
use fieldproof_checked::planner::{self, Costs, INFEASIBLE, Stop};
use fieldproof_map::Map;
use fieldproof_map::line::{Station, join};

use crate::start::{Departure, Joints, Start, departures};
use crate::tour::{self, Planner, Search, Tour};
use crate::walks::{Source, WeightedGraph};
use crate::{EdgeCosts, Error, MAX_FIELDS, table};

/// How one field is scouted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// The index of the field in the map.
    pub field: usize,
    /// The index of the entry among the field's.
    pub entry: usize,
    /// Whether the loop is driven clockwise.
    pub clockwise: bool,
}

impl Visit {
    /// The fields of some visits, each once, for a plan that comes without a request.
    pub fn fields(visits: &[Self]) -> Vec<usize> {
        let mut fields: Vec<usize> = visits.iter().map(|visit| visit.field).collect();
        fields.sort_unstable();
        fields.dedup();
        fields
    }
}

/// Visits that the proved checker accepted. Only a [`Mission`] makes one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The visits, in the order of driving.
    pub visits: Vec<Visit>,
    /// The cost, and what is known of the optimum.
    pub tour: Tour,
}

/// What a leg is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Drive to the entry of a field, by its index in the map.
    Goto(usize),
    /// Drive round a field, by its index in the map.
    Scout(usize),
    /// Drive home.
    Return,
}

impl Goal {
    /// The field that the leg leads to or goes round.
    pub fn field(self) -> Option<usize> {
        if let Self::Goto(field) | Self::Scout(field) = self { Some(field) } else { None }
    }

    /// The field that the leg goes round.
    pub fn scouted(self) -> Option<usize> {
        if let Self::Scout(field) = self { Some(field) } else { None }
    }
}

/// The line of one phase of a mission.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// What the leg is for.
    pub goal: Goal,
    /// The line, from the end of the leg before. It is one station if the vehicle is there already.
    pub line: Vec<Station>,
    /// The edges of the graph that the leg takes.
    pub edges: Vec<usize>,
}

/// Some fields of a map, with the cost of each option of visiting them.
#[derive(Debug)]
pub struct Mission<'a> {
    map: &'a Map,
    fields: Vec<usize>,
    options: Vec<Visit>,
    weighted: WeightedGraph<'a>,
    departures: Vec<Departure>,
    /// Where the vehicle stands, if a return has nothing to do.
    at_home: Option<Station>,
    costs: WellFormed<Costs>,
}

impl<'a> Mission<'a> {
    /// Works out the costs of a mission to some fields, each given once by its index in the map.
    pub fn new(
        map: &'a Map,
        edge_costs: &EdgeCosts,
        fields: &[usize],
        start: &Start,
    ) -> Result<Self, Error> {
        let joints = Joints { edge_costs, first: &[], cost_limit: INFEASIBLE };
        Self::on(map, edge_costs, fields, start, joints)
    }

    /// Works out a mission whose costs for joining the graph differ from those for passing through.
    pub(crate) fn on(
        map: &'a Map,
        edge_costs: &EdgeCosts,
        fields: &[usize],
        start: &Start,
        joints: Joints,
    ) -> Result<Self, Error> {
        check_request(map, edge_costs, fields)?;
        let (option_fields, options): (Vec<usize>, Vec<Visit>) = (0..)
            .zip(fields)
            .flat_map(|(slot, &field)| options_of(map, field).map(move |visit| (slot, visit)))
            .unzip();
        let weighted = WeightedGraph::new(&map.graph, edge_costs);
        let nodes_of = |&field: &usize| options_of(map, field).map(|it| node(map, it)).collect();
        let field_nodes: Vec<Vec<Option<usize>>> = fields.iter().map(nodes_of).collect();
        let nodes = field_nodes.concat();
        let targets: Vec<usize> = nodes.iter().flatten().chain(&map.home.ends).copied().collect();
        let departures = departures(map, joints, start, |found| {
            let walks = weighted.walks(sources(found), &targets);
            let is_near = |node: usize| walks.cost(node) < joints.cost_limit;
            field_nodes.iter().all(|nodes| nodes.iter().flatten().copied().any(is_near))
                && map.home.ends.iter().copied().any(is_near)
        })?;
        let (between, to_home) =
            table::rows(&weighted, &field_nodes, &map.home.ends).into_iter().unzip();
        let from_home = weighted.walks(sources(&departures), &targets).costs(&nodes);
        let lap = |visit: &Visit| edge_costs.loops[visit.field][usize::from(visit.clockwise)];
        let visit = options.iter().map(lap).collect();
        let costs =
            Costs { fields: fields.len(), option_fields, from_home, between, visit, to_home };
        let (costs, at_home) = (planner::check(costs)?, start.at_home(map));
        Ok(Self { map, fields: fields.to_vec(), options, weighted, departures, at_home, costs })
    }

    /// The table that the planners and the checker read.
    pub fn costs(&self) -> &WellFormed<Costs> {
        &self.costs
    }

    /// The plan of one planner: a [`Planner`] of this crate, or any other.
    pub fn plan(&self, planner: impl TourPlanner, search: &Search) -> Result<Plan, Error> {
        planner.plan(self, search)
    }

    /// A plan from elsewhere, if the checker accepts it.
    pub fn judge(&self, visits: &[Visit]) -> Result<Plan, Error> {
        let stop = |visit: &Visit| Stop {
            field: self.fields.iter().position(|&field| field == visit.field).unwrap_or(usize::MAX),
            choice: visit.entry.saturating_mul(2).saturating_add(usize::from(visit.clockwise)),
        };
        Ok(self.plan_of(tour::judge(&self.costs, &visits.iter().map(stop).collect::<Vec<_>>())?))
    }

    /// The visit that each option of [`Self::costs`] stands for.
    pub fn options(&self) -> &[Visit] {
        &self.options
    }

    fn plan_of(&self, tour: Tour) -> Plan {
        Plan { visits: tour.options.iter().map(|&option| self.options[option]).collect(), tour }
    }

    /// The legs of a plan of this mission: to each field and round it, and then home.
    pub fn legs(&self, plan: &Plan) -> Result<Vec<Leg>, Error> {
        let visits = self.judge(&plan.visits)?.visits;
        if let Some(here) = self.at_home.filter(|_| visits.is_empty()) {
            return Ok(vec![Leg { goal: Goal::Return, line: vec![here], edges: Vec::new() }]);
        }
        let mut legs = Vec::new();
        let mut from = self.departures.clone();
        for visit in visits {
            let entry = node(self.map, visit).ok_or(Error::Stranded)?;
            legs.push(self.transit(Goal::Goto(visit.field), &from, &[entry])?);
            let field = &self.map.fields[visit.field];
            let line = field.lap(&field.entries[visit.entry], visit.clockwise);
            legs.push(Leg { goal: Goal::Scout(visit.field), line, edges: Vec::new() });
            from = vec![Departure::at(self.map, entry)];
        }
        legs.push(self.transit(Goal::Return, &from, &self.map.home.ends)?);
        Ok(legs)
    }

    fn transit(&self, goal: Goal, from: &[Departure], ends: &[usize]) -> Result<Leg, Error> {
        let walks = self.weighted.walks(sources(from), ends);
        let (departure, edges) = walks.walk(walks.best_of(ends).ok_or(Error::Stranded)?);
        let mut line = from[departure].line.clone();
        for &edge in &edges {
            join(&mut line, self.map.graph.edges[edge].line.iter().copied());
        }
        Ok(Leg { goal, line, edges })
    }
}

/// Chooses the order of a mission's fields, and the entry and the direction of each.
///
/// A planner outside this crate gets a [`Plan`] only from [`Mission::judge`], so each passes the
/// proved checker.
pub trait TourPlanner: Debug + Send + Sync {
    /// The plan for a mission, within the limits of a search.
    fn plan(&self, mission: &Mission, search: &Search) -> Result<Plan, Error>;
}

impl TourPlanner for Planner {
    fn plan(&self, mission: &Mission, search: &Search) -> Result<Plan, Error> {
        let preferred: Vec<bool> = mission.options.iter().map(|visit| !visit.clockwise).collect();
        Ok(mission.plan_of(tour::plan(&mission.costs, *self, &preferred, search)?))
    }
}

fn check_request(map: &Map, edge_costs: &EdgeCosts, fields: &[usize]) -> Result<(), Error> {
    if edge_costs.edges.len() != map.graph.edges.len()
        || edge_costs.loops.len() != map.fields.len()
        || !edge_costs.edges.iter().all(|&cost| cost >= 0.0)
        || !(0.0..f64::INFINITY).contains(&edge_costs.metre)
    {
        return Err(Error::BadCosts);
    }
    if fields.len() > MAX_FIELDS {
        return Err(Error::TooManyFields(fields.len()));
    }
    for (index, &field) in fields.iter().enumerate() {
        let name = &map.fields.get(field).ok_or(Error::NoSuchField(field))?.name;
        if fields[..index].contains(&field) {
            return Err(Error::Repeated(name.clone()));
        }
    }
    Ok(())
}

fn options_of(map: &Map, field: usize) -> impl Iterator<Item = Visit> {
    let entries = 0..map.fields[field].entries.len();
    entries.flat_map(move |entry| [false, true].map(|clockwise| Visit { field, entry, clockwise }))
}

fn node(map: &Map, visit: Visit) -> Option<usize> {
    let entry = map.fields[visit.field].entries[visit.entry];
    if visit.clockwise { entry.clockwise } else { entry.anticlockwise }
}

fn sources(departures: &[Departure]) -> impl Iterator<Item = Source> {
    departures.iter().map(|departure| departure.source)
}
