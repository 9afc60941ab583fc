//! What the readers of KML and ISOXML share.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::limits;

/// The encoding that the first line of an XML file states, if that line is in ASCII.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else { return None };
    Encoding::for_label(&declaration.encoding()?.ok()?).map(Encoding::output_encoding)
}

/// The tag of the first element.
pub fn root(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => return Some(tag(&start)),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The tag of an element, in lower case and without its namespace.
pub fn tag(start: &BytesStart) -> String {
    String::from_utf8_lossy(start.local_name().as_ref()).to_lowercase()
}

/// The value of an attribute, or the empty text.
pub fn attribute(start: &BytesStart, key: &str) -> String {
    let attribute = start.try_get_attribute(key).ok().flatten();
    let value = attribute.and_then(|it| it.normalized_value(XmlVersion::Implicit1_0).ok());
    value.unwrap_or_default().into()
}

/// Decodes a whole document and hands over each event. An error comes with its line.
pub fn walk(
    bytes: &[u8],
    mut take: impl FnMut(Event) -> Result<(), String>,
) -> Result<(), (usize, String)> {
    let text = declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes).0;
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut depth = 0;
    loop {
        let step = match reader.read_event() {
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the file is cut short".to_owned()),
            Ok(event) => {
                depth += usize::from(matches!(event, Event::Start(_)));
                depth = depth.saturating_sub(usize::from(matches!(event, Event::End(_))));
                limits::check_nesting(depth.saturating_sub(1), limits::NESTING)
                    .and_then(|()| take(event))
            }
            Err(error) => Err(format!("it is not valid XML: {error}")),
        };
        step.map_err(|cause| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            (1 + before.filter(|byte| *byte == b'\n').count(), cause)
        })?;
    }
}
