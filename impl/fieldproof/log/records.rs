//! What a log holds, beside the messages that are only there to be looked at.

pub use super::messages::*;

/// The version of a log.
pub const FORMAT: u32 = 1;

/// One entry of a log.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// The first.
    Header(Header),
    /// A pilot starts.
    Mission(Mission),
    /// It takes a course.
    Course(Box<Course>),
    /// The ranges of its scan from now on.
    Scan(Vec<f64>),
    /// The map round it from now on.
    Vicinity(Vicinity),
    /// It decides.
    Decision(Box<Decision>),
    /// The simulated objects from now on.
    Objects(Objects),
    /// The simulated vehicle has moved.
    State(State),
    /// Something has happened.
    Event(Event),
    /// The last.
    End(End),
}
