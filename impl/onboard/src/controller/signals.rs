//! What goes into a controller, and what comes out.

use fieldproof_checked::gear::Direction;

use crate::decision::Decision;
use crate::ending::Ending;
use crate::skills::event::{Code, Details};

/// The most skills that wait for their turn, and the most events that wait to be taken.
pub(super) const MAX_WAITING: usize = 1024;

/// What a bumper or a perception system has found, which the controller's own sensors do not tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// An object is seen for the first time. This only gives an event.
    ObjectSeen(Details),
    /// A contact began. The running skill lists it, or else it is an event of its own.
    Contact(Details),
    /// The vehicle touches something, so the next decision is a stop, and a driving skill fails with
    /// this cause. Report it before each reading for as long as it lasts.
    Touching(String),
    /// The course has ended like this, as after a collision.
    Ending(Ending),
}

/// The result of a control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The command for the drive-by-wire, and the shield's verdict.
    pub decision: Decision,
    /// The gear to be in. Each step gives it, so that no change can get lost.
    pub gear: Direction,
    /// What could not be trusted. The speed is then 0.
    pub fault: Option<ControlFault>,
    /// What the vehicle is doing.
    pub activity: Activity,
}

/// Why a vehicle is stopped, whatever is asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlFault {
    /// The time is not finite, or not after that of the last step.
    Clock,
    /// More than 0.25 s have passed since the last step.
    Late,
    /// The pose, the speed or the steering is not finite, or the pose has leapt.
    Pose,
    /// The vehicle is far outside the corridor that it is to follow.
    OffCourse,
    /// The scan is missing, stale, or unusable in the direction of travel.
    Scan,
    /// The gear that was asked for is not engaged, although its time has passed.
    Gear,
    /// The vehicle has broken its contract, and has not stood since. [`Decision::breach`] says how.
    Contract,
}

/// What a vehicle is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// The vehicle has nothing to do. This is the result of the last skill or route, if any.
    Idle(Option<Code>),
    /// The vehicle stops until it has a plan. See [`Controller::plan`](super::Controller::plan).
    NeedsPlan,
    /// A skill or a route is running.
    Busy,
}

/// Why a controller does not start, or does not take a request.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotTaken {
    /// The first reading is not finite, or far from any farm.
    #[error(
        "the first reading needs a finite time, and a pose, a speed and a steering on the farm"
    )]
    Blind,
    /// The parameters fail their check.
    #[error(transparent)]
    Params(#[from] crate::validation::BadParams),
    /// A checked function refused the path of a standing vehicle.
    #[error(transparent)]
    Path(#[from] fieldproof_checked::Refusal),
    /// The vehicle has no contract on the slopes of the map.
    #[error(transparent)]
    Slope(#[from] crate::contract::Unguardable),
    /// The route runs over ground that its owner has not accepted.
    #[error(transparent)]
    Assumed(#[from] fieldproof_route::Assumed),
    /// A value of a block is out of its range.
    #[error(transparent)]
    Block(#[from] crate::range::OutOfRange),
    /// The vehicle does not fit into a block.
    #[error(transparent)]
    Unfit(#[from] crate::orchard::Unfit),
    /// The server refused a skill, with this cause.
    #[error("{0}")]
    Skill(String),
    /// The controller was made without a farm's map.
    #[error("this controller has no map of a farm, so it takes no skill")]
    NoMap,
    /// A plan came too late.
    #[error(
        "the plan is out of date: the skill or the costs have changed, or the vehicle has moved past its start"
    )]
    Outdated,
    /// A plan that was to take over in motion could not be made. The old one goes on.
    #[error(transparent)]
    NoPlan(#[from] fieldproof_route::Error),
    /// The queue of skills is full.
    #[error("at most {} skills can wait", MAX_WAITING)]
    TooMany,
    /// A route or a coverage needs a vehicle that is free.
    #[error("a route starts only when the vehicle stands and has nothing to do")]
    NotFree,
    /// A route or a coverage needs a vehicle at its start.
    #[error(
        "the vehicle is {off_m:.1} m and {off_deg:.0}° from the start of the route; skills plan from anywhere"
    )]
    Elsewhere {
        /// The distance from the vehicle to the start.
        off_m: f64,
        /// The angle between the headings.
        off_deg: f64,
    },
}
