//! Logs: what `run` and a caller write, and what a replay makes of them.

mod damage;
mod sample;
mod writing;

use std::fs;

use fieldproof::log::records::{self, Record};
use fieldproof::log::{self, Divergence, Reader, Replayed};
use mcap::Message;

use crate::common::ROOT;

fn sample_path() -> String {
    format!("{ROOT}/tests/command/logs/sample.mcap")
}

fn sample() -> Vec<u8> {
    fs::read(sample_path()).unwrap()
}

fn replayed(bytes: &[u8]) -> Replayed {
    log::replay(Reader::new(bytes).unwrap(), None).unwrap()
}

fn records(bytes: &[u8]) -> Vec<Record> {
    Reader::new(bytes).unwrap().map(Result::unwrap).collect()
}

fn decisions(bytes: &[u8]) -> Vec<records::Decision> {
    let decision = |record| if let Record::Decision(it) = record { Some(*it) } else { None };
    records(bytes).into_iter().filter_map(decision).collect()
}

/// The step and the field of each divergence.
fn differences(report: &Replayed) -> Vec<(u64, &str)> {
    let places = report.divergences.iter().map(|divergence| match divergence {
        Divergence::Recorded(it) => (it.place.step, &it.field[..]),
        Divergence::Lean(it) => panic!("{}", it.divergence),
    });
    places.collect()
}

/// A log with other messages, and with no chunk or checksum that would give them away.
fn rewritten(bytes: &[u8], edit: impl FnOnce(&mut Vec<Message>)) -> Vec<u8> {
    let mut messages = mcap::MessageStream::new(bytes).unwrap().map(Result::unwrap).collect();
    edit(&mut messages);
    let options = mcap::WriteOptions::new().use_chunks(false).calculate_data_section_crc(false);
    let mut writer = options.create(std::io::Cursor::new(Vec::new())).unwrap();
    messages.iter().for_each(|message| writer.write(message).unwrap());
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

/// The index of the message on a topic that has so many before it.
fn nth(messages: &[Message], topic: &str, before: usize) -> usize {
    (0..messages.len())
        .filter(|&at| messages[at].channel.topic.ends_with(topic))
        .nth(before)
        .unwrap()
}

/// A log with one message changed.
fn changed<M: prost::Message + Default>(
    bytes: &[u8],
    (topic, before): (&str, usize),
    edit: impl FnOnce(&mut M),
) -> Vec<u8> {
    rewritten(bytes, |messages| {
        let at = nth(messages, topic, before);
        let mut message = M::decode(&messages[at].data[..]).unwrap();
        edit(&mut message);
        messages[at].data = message.encode_to_vec().into();
    })
}
