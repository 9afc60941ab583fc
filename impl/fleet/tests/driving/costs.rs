//! Prices from simulated drives.

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_fleet::{Job, Params, simulated_prices};
use fieldproof_route::tour::{self, Planner, Search};
use fieldproof_route::{Error, Grip, Mission, Prices, Start};
use fieldproof_sim::Conditions;

use crate::common::{FARM, drive, mission};

fn prices(params: &Params, conditions: Conditions) -> Prices {
    simulated_prices(&FARM, params, &conditions, Grip::Unknown).unwrap()
}

fn cost(prices: &Prices, fields: &[usize]) -> Result<f64, Error> {
    let mission = Mission::new(&FARM, prices, fields, &Start::Home)?;
    Ok(mission.plan(Planner::Best, &Search::default())?.tour.cost)
}

#[test]
fn a_plan_costs_what_its_drive_takes_and_wet_soil_costs_more() {
    let (params, fields) = (Params::default(), [0, 3, 6]);
    let [dry, wet] = [Conditions::DRY, Conditions::WET].map(|conditions| {
        let prices = prices(&params, conditions);
        assert!(
            prices
                .edges
                .iter()
                .chain(prices.loops.as_flattened())
                .all(|price| price.is_finite() && *price > 0.0)
        );
        let job = Job { conditions, ..Job::new(mission(&FARM, &prices, &fields, Grip::Unknown)) };
        let (score, rows) = drive(&FARM.land, &params, job);
        assert!((cost(&prices, &fields).unwrap() / score.objective_j - 1.0).abs() < 0.04);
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
fn the_stuck_limits_remove_options() {
    let limited = |plan_slip, plan_rut_m| {
        let mut params = Params::default();
        (params.task.plan_slip, params.task.plan_rut_m) = (plan_slip, plan_rut_m);
        prices(&params, Conditions::WET)
    };
    let in_soil = (0..8)
        .min_by(|&a, &b| FARM.fields[a].lane_share.total_cmp(&FARM.fields[b].lane_share))
        .unwrap();
    // Wet worked soil passes each of these limits, and a paved road neither.
    for prices in [limited(0.02, 1.0), limited(1.0, 0.02)] {
        assert_eq!(prices.loops[in_soil], [INFEASIBLE; 2]);
        assert!(prices.edges.iter().any(|&price| price != INFEASIBLE));
        assert_eq!(cost(&prices, &[in_soil]), Err(Error::Tour(tour::Error::Infeasible)));
    }
}

#[test]
fn prices_do_not_depend_on_the_threads_or_on_the_noise() {
    let params = Params::default();
    let noisy = Conditions { sensor_noise: 1.0, ..Conditions::DRY };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| prices(&params, noisy)), prices(&params, Conditions::DRY));
}
