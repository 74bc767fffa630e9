//! JSON objects. A list of them needs no more than its brackets and commas passed over, so it may be
//! of any length.

use std::fmt;
use std::io::{self, Read};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::digits::Decoder;
use super::fields::{Field, Key, Record, Role};
use super::records::Found;
use super::source::{MAX_LINE, Source};
use super::text::Text;
use crate::formats::error::Fault;
use crate::formats::variants::{fpuzzles, ipuz};
use crate::puzzle::{Puzzle, VariantError};

/// An object is held whole. This much fits, with all that is made of it, in 1 GB of memory.
const MAX_OBJECT: usize = 32 << 20;
pub(super) const MAX_DEPTH: usize = 32;
pub(super) const TOO_DEEP: &str = "brackets are nested deeper than the limit of 32";

/// The offset of the object that the source goes on with: a brace, a quoted key and a colon.
pub(super) fn start(source: &mut Source) -> Option<usize> {
    let prefix = if source.rest().starts_with(b"ipuz(") {
        5
    } else {
        0
    };
    let mut bytes = (prefix..MAX_LINE).map_while(|offset| Some((offset, source.byte(offset)?)));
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
    bytes
        .find(|(_, byte)| b"\"\n".contains(byte))
        .filter(|&(_, byte)| byte == b'"')?;
    bytes
        .find(|(_, byte)| !byte.is_ascii_whitespace())
        .filter(|&(_, byte)| byte == b':')
        .and(brace)
}

/// Reads the object at `start`, and gives its grids and the offset at which reading goes on.
pub(super) fn read(
    source: &mut Source,
    start: usize,
    decoder: &mut Decoder,
) -> Result<(Vec<Found>, usize), Fault> {
    let (line, indent) = (source.line, source.indent + start);
    let mut ahead = Ahead {
        source,
        offset: start,
    }
    .take(MAX_OBJECT as u64);
    let parsed = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut ahead));
    let mut end = ahead.get_ref().offset;
    if let Err(error) = parsed {
        if end - start == MAX_OBJECT {
            let message = "this object is larger than the limit of 32 MiB; give a list of objects, or one on each line";
            return Err(Fault::new(line, indent + 1, message));
        }
        let cause = error.to_string();
        let cause = cause.split(" at line").next().unwrap_or_default();
        // The error's place is just past the byte at fault, which may be the end of a line.
        let (line, indent) = Object::new(
            &String::from_utf8_lossy(&source.rest()[start..end - 1]),
            line,
            indent,
        )
        .end();
        let fault = Fault::new(
            line,
            indent + 1,
            format_args!("this is not JSON, or is cut short: {cause}"),
        );
        // Only where each line is an object can it be told where the next begins.
        return match source
            .line_end(0)
            .filter(|&next| source.byte(next).is_none_or(|byte| byte == b'{'))
        {
            Some(next) => Ok((vec![Found::bad(fault)], next)),
            None => Err(fault),
        };
    }
    let text = String::from_utf8_lossy(&source.rest()[start..end]);
    let found = Object::new(&text, line, indent).value(&text, 0, decoder);
    while source
        .byte(end)
        .is_some_and(|byte| b" \t,]);".contains(&byte))
        && end < MAX_OBJECT
    {
        end += 1;
    }
    Ok((found, end + usize::from(source.byte(end) == Some(b'\n'))))
}

/// Reads on in a source without taking from it.
struct Ahead<'a, 'b> {
    source: &'a mut Source<'b>,
    offset: usize,
}

impl Read for Ahead<'_, '_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let (Some(first), Some(byte)) = (space.first_mut(), self.source.byte(self.offset)) else {
            return Ok(0);
        };
        (*first, self.offset) = (byte, self.offset + 1);
        Ok(1)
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
        match self.line_ends.partition_point(|&end| end < offset) {
            0 => (self.line, self.indent + offset),
            lines => (
                self.line + lines as u64,
                offset - self.line_ends[lines - 1] - 1,
            ),
        }
    }

    fn end(&self) -> (u64, usize) {
        self.place(&self.text[self.text.len()..])
    }

    fn value(&self, value: &str, depth: usize, decoder: &mut Decoder) -> Vec<Found> {
        let (line, indent) = self.place(value);
        match value.as_bytes()[0] {
            _ if depth > MAX_DEPTH => vec![Found::bad(Fault::new(line, indent + 1, TOO_DEEP))],
            b'{' => self.object(value, depth, decoder),
            b'[' if value.contains('{') || value.len() > MAX_LINE => {
                let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
                // A number or a word among them is no grid.
                let items = items
                    .iter()
                    .map(|item| item.get())
                    .filter(|item| item.len() > 8);
                items
                    .flat_map(|item| self.value(item, depth + 1, decoder))
                    .collect()
            }
            b'[' => {
                let lines = value.lines().map(|text| (self.place(text), text));
                Text::read_all(
                    lines.map(|((line, indent), text)| (line, indent, text)),
                    decoder,
                )
            }
            _ => match scalar(value).filter(|text| text.len() <= MAX_LINE) {
                Some(text) => {
                    Text::read_all(text.lines().map(|text| (line, indent + 1, text)), decoder)
                }
                None => Vec::new(),
            },
        }
    }

    fn object(&self, object: &str, depth: usize, decoder: &mut Decoder) -> Vec<Found> {
        let (line, indent) = self.place(object);
        let members = members(object);
        let value = |key: &str| {
            members
                .iter()
                .find(|(own, _)| own.name == key)
                .map(|(_, value)| *value)
        };
        let is_ipuz = value("kind").is_some_and(|kind| kind.contains("ipuz.org"));
        let is_fpuzzles = value("size")
            .and(value("grid"))
            .is_some_and(|grid| grid.contains('{'));
        let tree = (is_ipuz || is_fpuzzles) && object.len() <= MAX_LINE;
        let mut stated = tree
            .then(|| serde_json::from_str(object).ok())
            .flatten()
            .and_then(|tree| match is_ipuz {
                true => Some(Found::declared(ipuz::from_json(&tree), line)),
                false => Some(titled(fpuzzles::from_json(&tree)?, line)),
            });
        let scalars = members.iter().map(|(_, value)| scalar(value)).collect_vec();
        let fields = members
            .iter()
            .zip(&scalars)
            .map(|((key, value), scalar)| Field {
                key,
                text: scalar.as_deref().unwrap_or(value),
                is_scalar: scalar.is_some(),
            });
        let record = Record {
            fields: fields.collect(),
            line,
            column: indent + 1,
            is_row: false,
        };
        let has_stated = stated.is_some();
        let grid = members
            .iter()
            .position(|(key, _)| ["puzzle", "grid"].contains(&&*key.name))
            .unwrap_or(0);
        record.read(decoder, |index, decoder| match &members[index] {
            _ if has_stated => Vec::from_iter(stated.take_if(|_| index == grid)),
            (key, value)
                if value.len() > 16 || value.contains(':') || key.role == Some(Role::Puzzle) =>
            {
                self.value(value, depth + 1, decoder)
            }
            _ => Vec::new(),
        })
    }
}

/// A puzzle that brings its own title.
pub(super) fn titled(read: Result<(Puzzle, Option<String>), VariantError>, line: u64) -> Found {
    let title = read.as_ref().ok().and_then(|(_, title)| title.clone());
    let mut found = Found::declared(read.map(|(puzzle, _)| puzzle), line);
    found.label.id = title;
    found
}

/// The text of a string, a number or a truth value.
fn scalar(value: &str) -> Option<String> {
    match value.as_bytes()[0] {
        b'"' => serde_json::from_str(value).ok(),
        b'[' | b'{' | b'n' => None,
        _ => Some(value.to_owned()),
    }
}

/// The keys of an object and the text of their values, in order.
fn members(object: &str) -> Vec<(Key, &str)> {
    struct Members;

    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(Key, &'a str)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<String, &RawValue>().transpose());
            entries
                .map_ok(|(key, value)| (Key::new(key), value.get()))
                .collect()
        }
    }

    serde_json::Deserializer::from_str(object)
        .deserialize_map(Members)
        .unwrap_or_default()
}
