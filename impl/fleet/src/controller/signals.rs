//! What goes into a controller, and what comes out.

use fieldproof_checked::gear::Direction;
use fieldproof_sim::Measured;

use crate::Decision;
use crate::skills::Code;

/// The sensors at one time. Any doubles will do.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// On any clock that runs forwards. Scans, deadlines, events and the log use the same one.
    pub time_s: f64,
    /// The vehicle. A pose that is not known is NaN.
    pub measured: Measured,
    /// The newest scan. Without one the last is kept, and ages.
    pub scan: Option<TimedScan<'a>>,
}

/// A [`Scan`](fieldproof_sim::Scan) as a sensor gives it.
#[derive(Clone, Copy, Debug)]
pub struct TimedScan<'a> {
    /// When its first beam was taken.
    pub time_s: f64,
    /// The longest range that the sensor can measure.
    pub reach_m: f64,
    /// Evenly round the circle, anticlockwise from straight ahead.
    pub ranges_m: &'a [f64],
}

/// The result of a control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The command for the drive-by-wire, and the shield's verdict.
    pub decision: Decision,
    /// The gear to be in. It is told on each step, so that no request can get lost.
    pub gear: Direction,
    /// What could not be trusted. The speed is then 0.
    pub trouble: Option<Trouble>,
    /// What the vehicle is at.
    pub activity: Activity,
}

/// Why a vehicle is stopped, whatever is asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The time is not finite, or not after that of the last step.
    Clock,
    /// More than 0.25 s have passed since the last step.
    Late,
    /// The pose, the speed or the steering is not finite, or the pose has leapt.
    Pose,
    /// The vehicle is far outside the corridor that it is to follow.
    OffCourse,
    /// The scan is missing, stale, or unusable along the way.
    Scan,
    /// The gear that was asked for is not engaged, although its time has passed.
    Gear,
    /// The vehicle has broken its contract, and has not stood since. [`Decision::breach`] says how.
    Contract,
}

/// What a vehicle is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It has nothing to do. The last skill or route came out like this, if there was one.
    Idle(Option<Code>),
    /// It stands, and waits for [`Controller::plan`](super::Controller::plan).
    NeedsPlan,
    /// A skill or a route is running.
    Busy,
}

/// Why a controller does not start, or does not take a request.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotTaken {
    /// The first reading is of no use.
    #[error(
        "the first reading needs a finite time, and a pose, a speed and a steering on the farm"
    )]
    Blind,
    /// The parameters are of no use.
    #[error(transparent)]
    Params(#[from] crate::BadParams),
    /// A checked function refused the path of a standing vehicle.
    #[error(transparent)]
    Path(#[from] fieldproof_checked::Refusal),
    /// The vehicle has no contract on the slopes of the map.
    #[error(transparent)]
    Slope(#[from] crate::contract::Unguardable),
    /// The route runs over ground that its owner has not accepted.
    #[error(transparent)]
    Assumed(#[from] fieldproof_route::Assumed),
    /// The server refused a skill, with this cause.
    #[error("{0}")]
    Skill(String),
    /// The queue is full.
    #[error("at most {} skills can wait", super::MOST_WAITING)]
    TooMany,
    /// A route needs a vehicle that is free.
    #[error("a route starts only when the vehicle stands and has nothing to do")]
    NotFree,
    /// A route needs a vehicle at its start.
    #[error(
        "the vehicle is {off_m:.1} m and {off_deg:.0}° from the start of the route; skills plan from anywhere"
    )]
    Elsewhere {
        /// The distance.
        off_m: f64,
        /// The angle between the headings.
        off_deg: f64,
    },
}
