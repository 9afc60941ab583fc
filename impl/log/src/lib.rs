//! MCAP logs, which Foxglove shows and [`replay_with`] computes again.
//!
//! A [`Recorder`] observes a pilot and makes [`records`], whose messages are defined in `proto/`. A
//! [`Log`], a [`BackgroundLog`] or a [`FleetLog`] writes them, and a [`Reader`] reads them back.

mod background;
mod convert;
mod course;
mod fleet;
mod framing;
mod log;
mod memory;
mod proto;
mod reader;
mod recorder;
pub mod records;
mod redrive;
mod replay;
mod report;
mod sequence;
mod setting;
mod views;
mod writer;

pub use background::{BackgroundLog, WriterThread};
pub use fleet::{FleetLog, MissionLog, MissionSink};
pub use log::Log;
pub use reader::Reader;
pub use recorder::{Recorder, Sink};
pub use redrive::drive_again;
pub use replay::replay_with;
pub use report::{Difference, Divergence, Place, Replayed};
pub use setting::Setting;
pub use writer::{LOG, Writer};
