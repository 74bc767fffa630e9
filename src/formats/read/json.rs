//! JSON objects. A list of them needs no more than its brackets and commas passed over, so it may be
//! of any length.

use std::fmt;
use std::io::{self, Read};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::digits::Decoder;
use super::fields::{Field, FieldSet, Key};
use super::found::Found;
use super::line::Line;
use super::source::{MAX_LINE, Source};
use super::text::Text;
use crate::formats::ReadError;
use crate::formats::variants::{fpuzzles, ipuz};

/// An object is held whole. This much fits, with all that is made of it, in 1 GB of memory.
const MAX_OBJECT: usize = 32 << 20;
/// The most keys in an object, and the most grids in one of its lists.
const MAX_PARTS: usize = 400_000;
/// What an ipuz file may begin with.
const WRAPPER: &[u8] = b"ipuz(";
/// The bytes within which an object shows its first key.
const LOOKAHEAD: usize = 1024;
pub(super) const MAX_DEPTH: usize = 32;
const BAD_KEY: &str = "a key of this object is not valid Unicode; correct it";
pub(super) const TOO_DEEP: &str = "brackets are nested deeper than the limit of 32";

const NOT_JSON: &str = "it may be cut short, or hold NaN, True, a comment or a trailing comma";
const TOO_LARGE: &str = "this object is past the limit of 32 MiB, or of 400,000 keys or grids; \
                         give a list of objects, or one on each line";

/// The offset of the object that the source goes on with: a brace, a quoted key and a colon.
pub(super) fn start(source: &mut Source) -> Option<usize> {
    let is_wrapped = (0..WRAPPER.len()).all(|offset| source.byte(offset) == Some(WRAPPER[offset]));
    let prefix = if is_wrapped { WRAPPER.len() } else { 0 };
    let mut bytes = (prefix..LOOKAHEAD).map_while(|offset| Some((offset, source.byte(offset)?)));
    let mut brace = None;
    loop {
        match bytes.next()? {
            (offset, b'{') => brace = Some(offset),
            (_, b'[' | b']' | b'}' | b',') => brace = None,
            (_, b'\n') if brace.is_some() => {}
            (_, b' ' | b'\t') => {}
            (_, b'"') if brace.is_some() => break,
            _ => return None,
        }
    }
    let (_, close) = bytes.find(|(_, byte)| b"\"\n".contains(byte))?;
    let (_, next) =
        (close == b'"').then(|| bytes.find(|(_, byte)| !byte.is_ascii_whitespace()))??;
    brace.filter(|_| next == b':')
}

/// Reads the object at `start`, and gives its grids and the offset at which reading goes on.
pub(super) fn read(
    source: &mut Source,
    start: usize,
    decoder: &mut Decoder,
) -> Result<(Vec<Found>, usize), ReadError> {
    let (line, indent) = (source.line, source.indent + start);
    let mut ahead = Ahead(source, start).take(MAX_OBJECT as u64);
    let parsed = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut ahead));
    let (mut end, is_too_large) = (ahead.get_ref().1, ahead.limit() == 0);
    if is_too_large {
        return Err(ReadError::at(line, indent + 1, TOO_LARGE));
    }
    let text = source.text(start..end);
    let object = Object::new(&text, line, indent);
    if let Err(error) = parsed {
        let (line, indent) = object.place(&text[text.floor_char_boundary(text.len() - 1)..]);
        let error = error.to_string();
        let cause = error.split(" at line").next().unwrap_or_default();
        let message = format!("this is not JSON: {cause}; {NOT_JSON}");
        let error = ReadError::at(line, indent + 1, message);
        // Only where each line is an object can it be told where the next begins.
        return match source.line_end(0) {
            Some(next) if matches!(source.byte(next), None | Some(b'{')) => {
                Ok((vec![Found::bad(error)], next))
            }
            _ => Err(error),
        };
    }
    let found = object.value(&text, 0, decoder);
    while end < MAX_OBJECT && matches!(source.byte(end), Some(b' ' | b',' | b']' | b')' | b';')) {
        end += 1;
    }
    Ok((found, end + usize::from(source.byte(end) == Some(b'\n'))))
}

/// Reads on from an offset in a source, without taking from it.
struct Ahead<'a, 'b>(&'a mut Source<'b>, usize);

impl Read for Ahead<'_, '_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let byte = self.0.byte(self.1);
        let read = byte.as_slice().read(space)?;
        self.1 += read;
        Ok(read)
    }
}

/// The text of an object, which is known to be JSON, and where it stands in the input.
struct Object<'a> {
    text: &'a str,
    line: u64,
    indent: usize,
    line_ends: Vec<usize>,
}

impl<'a> Object<'a> {
    fn new(text: &'a str, line: u64, indent: usize) -> Self {
        Self {
            text,
            line,
            indent,
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
    }

    /// The line and the indent at which a part of the text begins.
    fn place(&self, part: &str) -> (u64, usize) {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let lines = self.line_ends.partition_point(|&end| end < offset);
        let indent = match self.line_ends[..lines].last() {
            Some(end) => offset - end - 1,
            None => self.indent + offset,
        };
        (self.line + lines as u64, indent)
    }

    fn value(&self, value: &str, depth: usize, decoder: &mut Decoder) -> Vec<Found> {
        let (line, indent) = self.place(value);
        let refuse = |message| vec![Found::bad(ReadError::at(line, indent + 1, message))];
        match value.as_bytes()[0] {
            _ if depth > MAX_DEPTH => refuse(TOO_DEEP),
            b'{' => self.object(value, depth, decoder).unwrap_or_else(|| {
                let is_large = value.len() > MAX_PARTS;
                refuse(if is_large { TOO_LARGE } else { BAD_KEY })
            }),
            b'[' if value.contains('{') || value.len() > MAX_LINE => {
                let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
                // A number or a word among them is no grid.
                let items = items.iter().filter(|item| item.get().len() > 8);
                let found = items.flat_map(|item| self.value(item.get(), depth + 1, decoder));
                match found.take(MAX_PARTS + 1).collect_vec() {
                    found if found.len() > MAX_PARTS => refuse(TOO_LARGE),
                    found => found,
                }
            }
            b'[' => {
                let lines = value.lines().map(|text| (self.place(text), text));
                let lines = lines.map(|((line, indent), text)| Line::new(line, indent, text));
                Text::read_field(lines, decoder)
            }
            _ => {
                let text = scalar(value).filter(|text| text.len() <= MAX_LINE);
                let lines = text.iter().flat_map(|text| text.lines());
                Text::read_field(lines.map(|text| Line::new(line, indent + 1, text)), decoder)
            }
        }
    }

    /// `None` if it has too many keys.
    fn object(&self, object: &str, depth: usize, decoder: &mut Decoder) -> Option<Vec<Found>> {
        let ((line, indent), members) = (self.place(object), members(object)?);
        let fields = members.iter().map(|(key, value)| {
            let scalar = scalar(value);
            Field {
                key,
                is_scalar: scalar.is_some(),
                text: scalar.unwrap_or_else(|| value.to_string()),
            }
        });
        let record = FieldSet {
            fields: fields.collect(),
            line,
            column: indent + 1,
            is_row: false,
        };
        let standard = standard_form(object, &members, line);
        let find = |index: usize, decoder: &mut Decoder| match (&standard, &*members[index].0.name)
        {
            // Its puzzle stands for its grid, beside which the other keys are attributes.
            (Some(found), "puzzle" | "grid") => vec![found.clone()],
            (Some(_), _) => Vec::new(),
            (None, _) => self.value(members[index].1, depth + 1, decoder),
        };
        Some(record.read(decoder, find))
    }
}

/// The puzzle of an object in the form of ipuz or of f-puzzles.
fn standard_form(object: &str, members: &[(Key, &str)], line: u64) -> Option<Found> {
    let has =
        |name, text| (members.iter()).any(|(key, value)| key.name == name && value.contains(text));
    let tree = || serde_json::from_str(object.get(..MAX_LINE).unwrap_or(object)).ok();
    if has("kind", "ipuz.org") {
        Some(Found::stated(ipuz::from_json(&tree()?), line))
    } else if has("size", "") && has("grid", "{") {
        Some(Found::titled(fpuzzles::from_json(&tree()?)?, line))
    } else {
        None
    }
}

/// The text of a string, a number or a truth value.
fn scalar(value: &str) -> Option<String> {
    match value.as_bytes()[0] {
        b'"' => serde_json::from_str(value).ok(),
        b'[' | b'{' | b'n' => None,
        _ => Some(value.to_owned()),
    }
}

/// The keys of an object and the text of their values, in order, unless there are too many.
fn members(object: &str) -> Option<Vec<(Key, &str)>> {
    struct Members;

    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(String, &'a RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            let entries = std::iter::from_fn(|| map.next_entry().transpose());
            // Any that are left unread make an error.
            entries.take(MAX_PARTS).collect()
        }
    }

    let members = serde_json::Deserializer::from_str(object).deserialize_map(Members);
    let member = |(key, value): (_, _)| (Key::new(key), RawValue::get(value));
    Some(members.ok()?.into_iter().map(member).collect())
}
