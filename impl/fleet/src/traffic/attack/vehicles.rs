//! Random vehicles, as changes to a given one.

use std::ops::Range;

use fieldproof_checked::shield;
use fieldproof_sim::params::Body;
use rand::Rng;

use super::draw::between;
use crate::{Params, traffic::generate::rounded};

/// Each puts one part of a drawn vehicle back to that of the given one.
pub(super) const RESTORERS: [fn(&mut Params, &Params); 6] = [
    |drawn, given| *drawn = *given,
    |drawn, given| drawn.driver = given.driver,
    |drawn, given| drawn.vehicle.drive = given.vehicle.drive,
    |drawn, given| drawn.vehicle.steering = given.vehicle.steering,
    |drawn, given| drawn.shield = given.shield,
    |drawn, given| {
        (drawn.vehicle.body, drawn.vehicle.scan) = (given.vehicle.body, given.vehicle.scan);
    },
];

/// Another size, drive, steering, delay and shield. The sensors, the contract and the guard's
/// limits stay. It has yet to pass [`Params::check`].
pub(super) fn draw(given: &Params, random: &mut impl Rng) -> Params {
    let (mut params, mut draw) = (*given, |range: Range<f64>| between(random, range));
    let vehicle = &mut params.vehicle;
    let (size, body) = (draw(0.35..1.4), vehicle.body);
    let across = size * draw(0.85..1.15);
    vehicle.body = Body {
        front_m: rounded(size * body.front_m),
        rear_m: rounded(size * draw(0.5..3.0) * body.rear_m),
        width_m: rounded(across * body.width_m),
        crop_shrink_m: rounded(size * body.crop_shrink_m),
        wheelbase_m: rounded(size * body.wheelbase_m),
        track_m: rounded(across * body.track_m),
        tyre_width_m: rounded(size * body.tyre_width_m),
        tyre_diameter_m: rounded(size * body.tyre_diameter_m),
        mass_kg: (size * size * size * body.mass_kg).round(),
        ..body
    };
    vehicle.scan.origin_m = rounded(size * vehicle.scan.origin_m);
    vehicle.drive.lag_s = draw(0.2..1.6);
    vehicle.drive.braking_mps2 = draw(0.5..3.5);
    vehicle.drive.acceleration_mps2 = draw(0.8..2.5);
    vehicle.steering.rate_deg_s = draw(90.0..360.0).round();
    vehicle.steering.lag_s = draw(0.05..0.3);
    params.driver.link_delay_s = draw(0.0..0.1);

    // A small vehicle turns more tightly.
    let max_curvature = rounded(given.shield.max_curvature / size).max(given.shield.max_curvature);
    vehicle.steering.max_curvature = vehicle.steering.max_curvature.max(max_curvature);
    let limits = shield::Params {
        max_curvature,
        vehicle_margin: 0.5 * vehicle.body.width_m,
        fence_margin: draw(0.0..0.3),
        obstacle_margin: draw(0.1..1.5),
        latency: draw(0.1..0.8),
        brake_deceleration: draw(0.8..3.0),
        ..*given.shield
    };
    Params { shield: shield::check(limits).unwrap_or(given.shield), ..params }
}
