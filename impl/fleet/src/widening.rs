//! The contract of a simulated mission, whose conditions may be worse than the declared ones.

use fieldproof_checked::{WellFormed, guard};
use fieldproof_map::land::Land;
use fieldproof_onboard::contract::Contract;
use fieldproof_onboard::{OutOfRange, Params};
use fieldproof_sim::Conditions;

/// The declared contract, widened to a mission's conditions and land. If the guard's check refuses
/// that, the error names the condition that is beyond the declared one.
pub fn contract_under(
    params: &Params,
    conditions: &Conditions,
    land: &Land,
) -> Result<WellFormed<guard::Params>, OutOfRange> {
    type Part = fn(&mut Contract) -> &mut f64;
    let Conditions { sensor_noise, soil_water, wire_spread, hardware_shift, .. } = *conditions;
    let parts: [(_, Part); 5] = [
        ("for this vehicle to have a contract, sensor_noise", |it| &mut it.sensor_noise),
        ("for this vehicle to have a contract, soil_water", |it| &mut it.soil_water),
        ("for this vehicle to have a contract, wire_spread", |it| &mut it.wire_spread),
        ("for this vehicle to have a contract, hardware_shift", |it| &mut it.hardware_shift),
        ("for this vehicle to have a contract, the slope", |it| &mut it.slope),
    ];
    let values = [sensor_noise, soil_water, wire_spread, hardware_shift, land.steepest()];
    let widened = |count: usize| {
        let mut contract = params.contract;
        for ((_, part), value) in parts[..count].iter().zip(values) {
            *part(&mut contract) = part(&mut contract).max(value);
        }
        contract.of(params)
    };
    widened(parts.len()).map_err(|_| {
        let refused = (1..parts.len()).find(|&count| widened(count).is_err());
        let index = refused.unwrap_or(parts.len()) - 1;
        let ((key, part), value) = (parts[index], values[index]);
        let declared = *part(&mut { params.contract });
        OutOfRange { key, value: value.max(declared), range: 0.0..=declared }
    })
}
