//! Text that messages and reports share.

/// A count with thousands separators and its noun, such as `1,200 cases`.
pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    let digits = count.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{} {noun}{}", Vec::from_iter(groups).join(","), if digits == "1" { "" } else { "s" })
}

/// Untrusted text, with spaces for the control characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Whether a text starts with one piece, and has the others after it in their order.
pub fn has_pieces(text: &str, first: &str, others: &[&str]) -> bool {
    let after = |text, piece: &&str| Some(str::split_once(text, piece)?.1);
    text.strip_prefix(first).and_then(|rest| others.iter().try_fold(rest, after)).is_some()
}
