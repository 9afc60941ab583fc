//! Knows the outputs that have no checksum by how they start. Each has done so since 0.1.0.

use serde_json::Value;

use crate::drive::trace;

/// The last column of a trace of 0.1.0. Later versions only add columns.
const LAST_RELEASED_COLUMN: &str = ",leg";

/// Whether a text starts with the first piece, and has the others after it in their order.
fn has_pieces(text: &str, pieces: &[&str]) -> bool {
    let mut rest = pieces.iter();
    text.starts_with(pieces[0])
        && rest.try_fold(text, |text, piece| Some(text.split_once(piece)?.1)).is_some()
}

pub fn is_picture(start: &str) -> bool {
    let pieces = [
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 "#,
        r##" font-family="sans-serif" font-size="13" fill="#22262a" role="img"><title>"##,
        r##" fill="#fff"></rect><text x="20" y="36" font-size="22" font-weight="bold">"##,
        r#"</text><svg x="20" y="76" "#,
    ];
    has_pieces(start, &pieces)
}

fn is_page(start: &str, title: &str) -> bool {
    let head = "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">";
    let title = format!("<title>{title}");
    has_pieces(start, &[head, &title, "</title><style>:root { color: #1d2327;"])
}

pub fn is_audit(start: &str) -> bool {
    is_page(start, "fieldproof audit") || is_page(start, "GATE RED: fieldproof audit")
}

pub fn is_evaluation(start: &str) -> bool {
    is_page(start, "Evaluation of the policy ")
}

pub fn is_trace(start: &str) -> bool {
    start.split_once('\n').is_some_and(|(header, _)| {
        let added = trace::HEADER.strip_prefix(header);
        header.contains(LAST_RELEASED_COLUMN) && added.is_some_and(|it| it.starts_with([',', '\n']))
    })
}

/// Whether the first record of an MCAP file names us as the library that wrote it.
pub fn is_log(head: &[u8]) -> bool {
    // After the magic come the opcode and the lengths of the record, the empty profile and the name.
    let library = head.strip_prefix(mcap::MAGIC).and_then(|record| record.get(1 + 8 + 4 + 4..));
    library.is_some_and(|library| library.starts_with(b"fieldproof "))
}

/// Whether each line is a JSON object with some keys.
pub fn are_cases(bytes: &[u8], keys: &[&str]) -> bool {
    let mut cases = serde_json::Deserializer::from_slice(bytes).into_iter::<Value>();
    cases.all(|case| case.is_ok_and(|case| keys.iter().all(|key| case.get(key).is_some())))
}
