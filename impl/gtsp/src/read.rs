//! The text of an instance: keywords, each with a value or with a section of numbers.

use std::fmt::Display;
use std::io::Read;
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::weights::{LAYOUTS, METRICS, Point};

/// The most nodes that an instance may have.
pub const MAX_NODES: usize = 10_000;
/// The most sets that an instance may have.
pub const MAX_SETS: usize = 2_000;
/// The most bytes of text that are read.
pub const MAX_BYTES: u64 = 256 << 20;
/// The largest weight or coordinate. Sums of whole weights up to it are exact.
const MAX_NUMBER: f64 = 1e11;

const KEYWORDS: &[&str] = &[
    "NAME",
    "TYPE",
    "COMMENT",
    "DIMENSION",
    "GTSP_SETS",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
    "NODE_COORD_SECTION",
    "EDGE_WEIGHT_SECTION",
    "DISPLAY_DATA_SECTION",
    "GTSP_SET_SECTION",
];

/// An instance, with its nodes counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub(crate) name: String,
    pub(crate) sets: Vec<Vec<usize>>,
    /// `weights[a][b]` is the weight from node `a` to node `b`.
    pub(crate) weights: Vec<Vec<f64>>,
}

/// Why a text is no instance. The caller adds the name of the file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The source could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The text is longer than [`MAX_BYTES`].
    #[error("the file is longer than {} MiB", MAX_BYTES >> 20)]
    TooLong,
    /// A required keyword is missing.
    #[error("the file has no {0}, which a GTSPLIB instance needs")]
    Missing(&'static str),
    /// A line, counting from 1, and what is wrong there.
    #[error("line {0}: {1}")]
    Line(usize, String),
}

type Result<T> = std::result::Result<T, ReadError>;

/// Reads an instance in the format of GTSPLIB.
pub fn read(source: impl Read) -> Result<Instance> {
    let mut bytes = Vec::new();
    let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(source);
    if decoded.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(ReadError::TooLong);
    }
    let text = String::from_utf8_lossy(&bytes);
    let file = File::split(&text)?;
    let nodes = file.count("DIMENSION", MAX_NODES)?;
    let sets = file.sets(nodes)?;
    let name = file.entry("NAME").map_or("", |entry| entry.body.text).to_owned();
    Ok(Instance { name, sets, weights: file.weights(nodes)? })
}

/// A piece of text and its line.
#[derive(Clone, Copy)]
struct Token<'a> {
    line: usize,
    text: &'a str,
}

impl<'a> Token<'a> {
    fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        self.text.split_whitespace().map(move |text| Token { text, ..self })
    }

    fn fault(self, cause: String) -> ReadError {
        ReadError::Line(self.line, cause)
    }

    fn is_not(self, wanted: &str) -> ReadError {
        let start: String = self.text.chars().take(40).collect();
        self.fault(format!("expected {wanted}, but found {start:?}"))
    }

    fn number<T: FromStr + PartialOrd + Display>(self, what: &str, min: T, max: T) -> Result<T> {
        let number = self.text.parse().ok().filter(|number| (&min..=&max).contains(&number));
        number.ok_or_else(|| self.is_not(&format!("{what} from {min} to {max}")))
    }
}

/// The lines of a text that are not blank, from the one with a given number on.
fn lines(text: &str, first: usize) -> impl Iterator<Item = Token<'_>> {
    let lines = (first..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    lines.map(|(line, text)| Token { line, text }).filter(|line| !line.text.is_empty())
}

/// A keyword, with the rest of its line and the lines that follow it.
struct Entry<'a> {
    keyword: &'static str,
    body: Token<'a>,
    last_line: usize,
}

impl<'a> Entry<'a> {
    fn tokens(&self) -> impl Iterator<Item = Token<'a>> {
        lines(self.body.text, self.body.line).flat_map(Token::tokens)
    }

    fn ends_before(&self, what: &str) -> ReadError {
        ReadError::Line(self.last_line, format!("{} ends before {what}", self.keyword))
    }

    fn end(&self, mut tokens: impl Iterator<Item = Token<'a>>, after: &str) -> Result<()> {
        let wanted = format!("the end of {} after {after}", self.keyword);
        tokens.next().map_or(Ok(()), |token| Err(token.is_not(&wanted)))
    }

    fn value(&self) -> Result<Token<'a>> {
        let mut tokens = self.tokens();
        let value = tokens.next().ok_or_else(|| self.ends_before("its value"))?;
        self.end(tokens, "its value").map(|()| value)
    }
}

struct File<'a>(Vec<Entry<'a>>);

impl<'a> File<'a> {
    fn split(whole: &'a str) -> Result<Self> {
        let mut file = Self(Vec::new());
        let end_of = |part: &str| part.as_ptr().addr() - whole.as_ptr().addr() + part.len();
        let mut body_start = 0;
        for token @ Token { line, text } in lines(whole, 1) {
            let is_gap = |c: char| c == ':' || c.is_whitespace();
            let (first, rest) = text.split_once(is_gap).unwrap_or((text, ""));
            if first.eq_ignore_ascii_case("EOF") {
                break;
            } else if let Some(&keyword) = KEYWORDS.iter().find(|k| k.eq_ignore_ascii_case(first)) {
                if keyword != "COMMENT" && file.entry(keyword).is_ok() {
                    return Err(token.fault(format!("{keyword} stands a second time")));
                }
                let body = Token { line, text: rest.trim_start_matches(is_gap) };
                body_start = end_of(text) - body.text.len();
                file.0.retain(|entry| entry.keyword != "COMMENT");
                file.0.push(Entry { keyword, body, last_line: line });
            } else {
                let is_data = !text.starts_with(char::is_alphabetic);
                let section = file.0.last_mut().filter(|entry| entry.keyword.ends_with("SECTION"));
                let section = section.filter(|_| is_data);
                let section = section.ok_or_else(|| token.is_not("a keyword of GTSPLIB"))?;
                (section.body.text, section.last_line) = (&whole[body_start..end_of(text)], line);
            }
        }
        Ok(file)
    }

    fn entry(&self, keyword: &'static str) -> Result<&Entry<'a>> {
        self.0.iter().find(|entry| entry.keyword == keyword).ok_or(ReadError::Missing(keyword))
    }

    fn count(&self, keyword: &'static str, max: usize) -> Result<usize> {
        self.entry(keyword)?.value()?.number(keyword, 1, max)
    }

    fn sets(&self, nodes: usize) -> Result<Vec<Vec<usize>>> {
        let count = self.count("GTSP_SETS", nodes.min(MAX_SETS))?;
        let section = self.entry("GTSP_SET_SECTION")?;
        let (mut sets, mut taken) = (vec![Vec::new(); count], vec![false; nodes]);
        let mut tokens = section.tokens();
        for done in 0..count {
            let cut = || section.ends_before(&format!("the -1 of set {} of {count}", done + 1));
            let mut next = || tokens.next().ok_or_else(cut);
            let id = next()?;
            let set = &mut sets[id.number("a set's number", 1, count)? - 1];
            if !set.is_empty() {
                return Err(id.fault(format!("set {} stands a second time", id.text)));
            }
            let mut token = next()?;
            while token.text != "-1" || set.is_empty() {
                let node = token.number("a node's number", 1, nodes)? - 1;
                if std::mem::replace(&mut taken[node], true) {
                    return Err(token.fault(format!("node {} is in a set already", token.text)));
                }
                set.push(node);
                token = next()?;
            }
        }
        section.end(tokens, &format!("{count} sets"))?;
        match taken.iter().position(|&taken| !taken) {
            Some(node) => Err(section.body.fault(format!("node {} is in no set", node + 1))),
            None => Ok(sets),
        }
    }

    fn weights(&self, nodes: usize) -> Result<Vec<Vec<f64>>> {
        let kind = self.entry("EDGE_WEIGHT_TYPE")?.value()?;
        if kind.text.eq_ignore_ascii_case("EXPLICIT") {
            return self.matrix(nodes);
        }
        let metric = METRICS.iter().find(|metric| metric.0.eq_ignore_ascii_case(kind.text));
        let known = format!("{} or EXPLICIT", METRICS.map(|metric| metric.0).join(", "));
        let &(_, axes, weight) = metric.ok_or_else(|| kind.is_not(&known))?;
        let points = self.points(nodes, axes)?;
        Ok(points.iter().map(|&a| points.iter().map(|&b| weight(a, b)).collect()).collect())
    }

    fn points(&self, nodes: usize, axes: usize) -> Result<Vec<Point>> {
        let section = self.entry("NODE_COORD_SECTION")?;
        let mut points = vec![None; nodes];
        for line in lines(section.body.text, section.body.line) {
            let tokens: Vec<Token> = line.tokens().take(axes + 2).collect();
            if tokens.len() != axes + 1 {
                return Err(line.is_not(&format!("a node's number and {axes} coordinates")));
            }
            let mut point = [0.0; 3];
            for (axis, token) in point.iter_mut().zip(&tokens[1..]) {
                *axis = token.number("a coordinate", -MAX_NUMBER, MAX_NUMBER)?;
            }
            let id = tokens[0];
            if points[id.number("a node's number", 1, nodes)? - 1].replace(point).is_some() {
                return Err(id.fault(format!("node {} stands a second time", id.text)));
            }
        }
        let missing = |node| section.ends_before(&format!("node {node} of {nodes}"));
        (1..).zip(points).map(|(node, point)| point.ok_or_else(|| missing(node))).collect()
    }

    fn matrix(&self, nodes: usize) -> Result<Vec<Vec<f64>>> {
        let format = self.entry("EDGE_WEIGHT_FORMAT")?.value()?;
        let layout = LAYOUTS.iter().find(|layout| layout.0.eq_ignore_ascii_case(format.text));
        let known = format!("one of {}", LAYOUTS.map(|layout| layout.0).join(", "));
        let &(name, columns) = layout.ok_or_else(|| format.is_not(&known))?;
        let section = self.entry("EDGE_WEIGHT_SECTION")?;
        let mut tokens = section.tokens();
        // Row by row, so that a file that is cut short takes little memory.
        let mut weights: Vec<Vec<f64>> = Vec::new();
        for row in 0..nodes {
            weights.push(vec![0.0; nodes]);
            for column in columns(row, nodes) {
                let cut = || section.ends_before(&format!("row {} of {nodes} is full", row + 1));
                let token = tokens.next().ok_or_else(cut)?;
                // No tour takes the diagonal, and files fill it with any mark.
                if row != column {
                    weights[row][column] = token.number("a weight", 0.0, MAX_NUMBER)?;
                }
            }
        }
        for row in (0..nodes).filter(|_| name != "FULL_MATRIX") {
            columns(row, nodes).for_each(|column| weights[column][row] = weights[row][column]);
        }
        section.end(tokens, &format!("the {name} of {nodes} nodes")).map(|()| weights)
    }
}
