//! The tree of a text in WKT, of any version.

use proj4wkt::parser::{Attribute, Processor, parse};

/// A node of WKT: `KEY[words and children]`.
pub struct Node<'a> {
    pub key: String,
    words: Vec<&'a str>,
    pub children: Vec<Node<'a>>,
}

struct Tree;

impl<'a> Processor<'a> for Tree {
    type Err = std::io::Error;
    type Output = Node<'a>;

    fn process<I>(&self, key: &'a str, _: usize, attributes: I) -> Result<Node<'a>, Self::Err>
    where
        I: Iterator<Item = Attribute<'a, Node<'a>>>,
    {
        let mut node = Node { key: key.to_uppercase(), words: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Keyword(_, child) => node.children.push(child),
                Attribute::Quoted(word) | Attribute::Number(word) | Attribute::Label(word) => {
                    node.words.push(word);
                }
            }
        }
        Ok(node)
    }
}

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        parse(text, &Tree).ok()
    }

    /// The children that have one of some keys.
    pub fn all(&self, keys: &'static [&str]) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| keys.contains(&child.key.as_str()))
    }

    pub fn child(&self, keys: &'static [&str]) -> Option<&Self> {
        self.all(keys).next()
    }

    /// A word by its index, which is empty past the last. The first is the node's name.
    pub fn word(&self, index: usize) -> &'a str {
        self.words.get(index).copied().unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Result<f64, String> {
        let number = self.word(index).parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| "a number is missing".to_owned())
    }

    /// The node's authority code, such as `EPSG:4326`.
    pub fn code(&self) -> Option<String> {
        let id = self.child(&["AUTHORITY", "ID"])?;
        Some(format!("{}:{}", id.word(0).to_uppercase(), id.word(1)))
    }

    /// The metres or radians in the unit that the node states, itself or in its first axis.
    pub fn unit(&self) -> Option<f64> {
        match self.child(&["UNIT", "LENGTHUNIT", "ANGLEUNIT", "SCALEUNIT"]) {
            Some(unit) => unit.number(1).ok().filter(|size| *size > 0.0),
            None => self.child(&["AXIS"])?.unit(),
        }
    }
}
