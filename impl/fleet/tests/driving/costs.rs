//! Edge costs from simulated drives.

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_fleet::{Job, Params, simulated_costs};
use fieldproof_route::tour::{self, Planner, Search};
use fieldproof_route::{EdgeCosts, Error, Grip, Mission, Start};
use fieldproof_sim::Conditions;

use crate::common::{FARM, drive, mission};

fn edge_costs(params: &Params, conditions: Conditions) -> EdgeCosts {
    simulated_costs(&FARM, params, &conditions, Grip::Unknown).unwrap()
}

fn cost(edge_costs: &EdgeCosts, fields: &[usize]) -> Result<f64, Error> {
    let mission = Mission::new(&FARM, edge_costs, fields, &Start::Home)?;
    Ok(mission.plan(Planner::Best, &Search::default())?.tour.cost)
}

#[test]
fn a_plan_costs_what_its_drive_takes_and_wet_soil_costs_more() {
    let (params, fields) = (Params::default(), [0, 3, 6]);
    let [dry, wet] = [Conditions::DRY, Conditions::WET].map(|conditions| {
        let edge_costs = edge_costs(&params, conditions);
        assert!(
            edge_costs
                .edges
                .iter()
                .chain(edge_costs.loops.as_flattened())
                .all(|cost| cost.is_finite() && *cost > 0.0)
        );
        let job =
            Job { conditions, ..Job::new(mission(&FARM, &edge_costs, &fields, Grip::Unknown)) };
        let (score, rows) = drive(&FARM.land, &params, job);
        assert!((cost(&edge_costs, &fields).unwrap() / score.objective_j - 1.0).abs() < 0.04);
        for energy in rows.iter().map(|row| row.report.energy) {
            let lost_j = energy.engine_j
                + energy.brake_j
                + energy.rolling_j
                + energy.air_j
                + energy.ground_j();
            assert!((energy.fuel_j - lost_j - energy.kinetic_j - energy.potential_j).abs() < 1e-6);
        }
        score
    });
    assert!(
        wet.objective_j > 1.1 * dry.objective_j && wet.totals.ground_j > 1.5 * dry.totals.ground_j
    );
}

#[test]
fn the_limits_of_slip_and_rut_depth_make_loops_infeasible() {
    let limited = |plan_slip, plan_rut_m| {
        let mut params = Params::default();
        (params.task.plan_slip, params.task.plan_rut_m) = (plan_slip, plan_rut_m);
        edge_costs(&params, Conditions::WET)
    };
    let in_soil = (0..8)
        .min_by(|&a, &b| FARM.fields[a].lane_share.total_cmp(&FARM.fields[b].lane_share))
        .unwrap();
    // Wet worked soil passes each of these limits, and a paved road neither.
    for edge_costs in [limited(0.02, 1.0), limited(1.0, 0.02)] {
        assert_eq!(edge_costs.loops[in_soil], [INFEASIBLE; 2]);
        assert!(edge_costs.edges.iter().any(|&it| it != INFEASIBLE));
        assert_eq!(cost(&edge_costs, &[in_soil]), Err(Error::Tour(tour::Error::Infeasible)));
    }
}

#[test]
fn edge_costs_do_not_depend_on_the_threads_or_on_the_noise() {
    let params = Params::default();
    let noisy = Conditions { sensor_noise: 1.0, ..Conditions::DRY };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| edge_costs(&params, noisy)), edge_costs(&params, Conditions::DRY));
}
