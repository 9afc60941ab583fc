//! The records of a log, with the topic and the message that each is stored as.

use prost::Message;

pub use crate::proto::fieldproof::*;
use crate::proto::foxglove::LaserScan;
use crate::proto::{Described, Schema};

/// The version of a log's format.
pub const FORMAT: u32 = 1;

/// One entry of a log. The messages that only a viewer reads are not among them.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// The first record of a log.
    Header(Header),
    /// A pilot starts.
    Mission(Mission),
    /// A piece of the course that the pilot takes.
    Course(Box<Course>),
    /// The ranges of the scan from now on.
    Scan(Vec<f64>),
    /// The map round the vehicle from now on.
    Vicinity(Vicinity),
    /// The inputs and the results of a control step.
    Decision(Box<Decision>),
    /// The simulated objects from now on.
    Objects(Objects),
    /// The simulated vehicle has moved.
    State(State),
    /// An event of a skill, of the simulator or of the caller.
    Event(Event),
    /// The last record of a log.
    End(End),
}

/// No larger message is written or read.
pub(crate) const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The topics of the records, whose index here is a record's kind.
pub(crate) const TOPICS: [(&str, Schema); 10] = [
    ("/fieldproof/header", Header::SCHEMA),
    ("/fieldproof/mission", Mission::SCHEMA),
    ("/fieldproof/course", Course::SCHEMA),
    ("/scan", LaserScan::SCHEMA),
    ("/fieldproof/decision", Decision::SCHEMA),
    ("/fieldproof/objects", Objects::SCHEMA),
    ("/fieldproof/state", State::SCHEMA),
    ("/fieldproof/event", Event::SCHEMA),
    ("/fieldproof/end", End::SCHEMA),
    ("/fieldproof/vicinity", Vicinity::SCHEMA),
];

impl Record {
    /// Appends the record's message, and gives its kind. A scan's message has the ranges alone.
    pub(crate) fn encode(&self, bytes: &mut Vec<u8>) -> u8 {
        // A vector grows as needed, so this cannot fail.
        let (kind, _) = match self {
            Self::Header(header) => (0, header.encode(bytes)),
            Self::Mission(mission) => (1, mission.encode(bytes)),
            Self::Course(course) => (2, course.encode(bytes)),
            Self::Scan(ranges) => (3, encode_ranges(ranges, bytes)),
            Self::Decision(decision) => (4, decision.encode(bytes)),
            Self::Objects(objects) => (5, objects.encode(bytes)),
            Self::State(state) => (6, state.encode(bytes)),
            Self::Event(event) => (7, event.encode(bytes)),
            Self::End(end) => (8, end.encode(bytes)),
            Self::Vicinity(vicinity) => (9, vicinity.encode(bytes)),
        };
        kind
    }

    pub(crate) fn decode(kind: u8, bytes: &[u8]) -> Result<Self, prost::DecodeError> {
        Ok(match kind {
            0 => Self::Header(Message::decode(bytes)?),
            1 => Self::Mission(Message::decode(bytes)?),
            2 => Self::Course(Message::decode(bytes)?),
            3 => Self::Scan(LaserScan::decode(bytes)?.ranges),
            4 => Self::Decision(Message::decode(bytes)?),
            5 => Self::Objects(Message::decode(bytes)?),
            6 => Self::State(Message::decode(bytes)?),
            7 => Self::Event(Message::decode(bytes)?),
            8 => Self::End(Message::decode(bytes)?),
            _ => Self::Vicinity(Message::decode(bytes)?),
        })
    }
}

/// The field `ranges` of a `LaserScan`. Written as one block, it takes a tenth of the time.
fn encode_ranges(ranges: &[f64], bytes: &mut Vec<u8>) -> Result<(), prost::EncodeError> {
    const PACKED_FIELD_6: u8 = 6 << 3 | 2;
    bytes.push(PACKED_FIELD_6);
    prost::encode_length_delimiter(size_of_val(ranges), bytes)?;
    bytes.extend(ranges.iter().flat_map(|range| range.to_le_bytes()));
    Ok(())
}
