//! The vehicle that a map is made for, and the radii and clearances that follow from it.

/// The transit radius of the default vehicle.
pub(crate) const DEFAULT_RADIUS_M: f64 = 6.0;

/// A vehicle, as far as it decides where lines can run. Lengths count from the rear axle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    /// The distance to the front of the body.
    pub nose_m: f64,
    /// The distance to the back of the body.
    pub tail_m: f64,
    /// The width of the body.
    pub width_m: f64,
    /// The distance to the front axle.
    pub wheelbase_m: f64,
    /// The distance between the middles of the left and right tyres.
    pub track_m: f64,
    /// The width over the tyres, in which crop is crushed.
    pub over_tyres_m: f64,
    /// The steering limit, in 1/m.
    pub max_curvature: f64,
    /// The distance to each side that the safety logic needs to be free.
    pub half_corridor_m: f64,
    /// The distance at which the vehicle stops before an obstacle.
    pub obstacle_margin_m: f64,
    /// How far ahead the driver aims at speed, by which it cuts corners.
    pub look_ahead_m: f64,
    /// The steepest ground that the vehicle may be on, as the rise for each metre.
    pub max_slope: f64,
}

impl Geometry {
    /// A utility vehicle that turns in 5 m. The allowances of [`Turning`] were measured on it.
    pub const DEFAULT: Self = Self {
        nose_m: 3.42,
        tail_m: 0.5,
        width_m: 1.6,
        wheelbase_m: 2.87,
        track_m: 1.31,
        over_tyres_m: 1.59,
        max_curvature: 0.2,
        half_corridor_m: 1.1,
        obstacle_margin_m: 1.5,
        look_ahead_m: 5.2,
        max_slope: 0.25,
    };
}

/// The room that a vehicle needs to drive and to turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turning {
    /// The vehicle that the radii and clearances follow from.
    pub vehicle: Geometry,
    /// The least radius of transit and of manoeuvres.
    pub transit_radius_m: f64,
    /// The least radius of loops.
    pub loop_radius_m: f64,
    /// The least gap between a straight centre line and an obstacle.
    pub clearance_m: f64,
    /// The least gap where a lane, a gate or a bridge is narrow. Such a place is taken slowly.
    pub narrow_clearance_m: f64,
    /// The clearance grows by this times the curvature, as the nose swings out and the axle cuts in.
    pub(crate) swing_m2: f64,
    /// A line that ends needs its clearance this far beyond its end.
    pub(crate) stopping_reach_m: f64,
    /// From the centre line to where the ground under a wheel is looked up.
    pub(crate) half_track_m: f64,
    /// From the centre line to crop that the body leaves standing.
    pub(crate) off_crop_m: f64,
    /// Discs of this radius, half a nose apart, cover the body.
    pub(crate) body_disc_m: f64,
}

impl Turning {
    /// The radii and clearances that follow from a vehicle.
    pub fn of(vehicle: Geometry) -> Self {
        let Geometry { nose_m, tail_m, half_corridor_m, look_ahead_m, .. } = vehicle;
        let (half_width_m, usual_nose_m) = (0.5 * vehicle.width_m, Geometry::DEFAULT.nose_m);
        // An error of the heading moves a long nose further than a short one.
        let tracking_m = (0.9 * nose_m / usual_nose_m).clamp(0.35, 0.9);
        let clearance_m = centimetres(half_corridor_m + tracking_m);
        let stopping_reach_m = nose_m + (vehicle.obstacle_margin_m + 0.5 - clearance_m).max(0.0);
        let overhang = stopping_reach_m.max(tail_m) / usual_nose_m;
        // A turn is no tighter than the driver can follow, and leaves steering to correct with.
        let tightest_m = (1.0 / vehicle.max_curvature).max(0.75 * look_ahead_m).max(1.2 * nose_m);
        let disc_m = libm::hypot(half_width_m, 0.25 * nose_m);
        Self {
            vehicle,
            transit_radius_m: 1.2 * tightest_m,
            loop_radius_m: 1.5 * tightest_m,
            clearance_m,
            narrow_clearance_m: centimetres(half_corridor_m + 0.2),
            swing_m2: (4.0 * overhang * overhang).max(look_ahead_m * look_ahead_m / 8.0),
            stopping_reach_m,
            half_track_m: centimetres(0.916 * 0.5 * vehicle.track_m),
            off_crop_m: centimetres(half_width_m + 0.2).max(0.75),
            body_disc_m: (10.0 * disc_m).ceil() / 10.0,
        }
    }

    /// The radius that sets how far a turn is sought: at least that of the default vehicle.
    pub(crate) fn search_radius_m(&self) -> f64 {
        self.transit_radius_m.max(DEFAULT_RADIUS_M)
    }
}

impl Default for Turning {
    fn default() -> Self {
        Self::of(Geometry::DEFAULT)
    }
}

fn centimetres(metres: f64) -> f64 {
    (100.0 * metres).round() / 100.0
}
