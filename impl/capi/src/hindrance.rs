//! The rules that hold a vehicle back, for C.

use fieldproof_fleet::Hindrance;

/// The rule that slowed or stopped the vehicle in a step. docs/fleet.md says what each is.
#[repr(C)]
#[derive(Default)]
pub enum FpHindrance {
    #[default]
    None,
    Clock,
    Late,
    Pose,
    Scan,
    OffCourse,
    Watchdog,
    SpeedBreach,
    BrakesBreach,
    SteeringBreach,
    TrackBreach,
    ShieldObstacle,
    SpeedCap,
    Lateral,
    Sight,
    Forbidden,
    Corner,
    Obstacle,
    Person,
}

impl From<Hindrance> for FpHindrance {
    fn from(hindrance: Hindrance) -> Self {
        match hindrance {
            Hindrance::Clock => Self::Clock,
            Hindrance::Late => Self::Late,
            Hindrance::Pose => Self::Pose,
            Hindrance::Scan => Self::Scan,
            Hindrance::OffCourse => Self::OffCourse,
            Hindrance::Watchdog => Self::Watchdog,
            Hindrance::SpeedBreach => Self::SpeedBreach,
            Hindrance::BrakesBreach => Self::BrakesBreach,
            Hindrance::SteeringBreach => Self::SteeringBreach,
            Hindrance::TrackBreach => Self::TrackBreach,
            Hindrance::ShieldObstacle => Self::ShieldObstacle,
            Hindrance::SpeedCap => Self::SpeedCap,
            Hindrance::Lateral => Self::Lateral,
            Hindrance::Sight => Self::Sight,
            Hindrance::Forbidden => Self::Forbidden,
            Hindrance::Corner => Self::Corner,
            Hindrance::Obstacle => Self::Obstacle,
            Hindrance::Person => Self::Person,
        }
    }
}
