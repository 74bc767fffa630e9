//! Reads serde types from TOML as people write it, and says what is wrong in plain words.
//!
//! `toml` parses, and `serde_path_to_error` finds the key. Between them, one value may stand for a
//! list of one, and a whole number may be written `1e6`. `toml`'s own errors are only text, so
//! serde's are taken as a [`Fault`], which can give advice.

use std::fmt::Display;
use std::path::Path;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_path_to_error::Segment;

use super::fault::{ExperimentError, Fault};
use super::value::Value;
use crate::search::nearest;

/// Floats hold every whole number up to here.
const EXACT_IN_A_FLOAT: f64 = 9e15;

/// Without a path, a fault names its key in place of its line.
pub(super) fn read<T: DeserializeOwned>(
    text: &str,
    path: Option<&Path>,
) -> Result<T, ExperimentError> {
    let root: Value = toml::from_str(text).map_err(|error| syntax_error(&error, text, path))?;
    serde_path_to_error::deserialize(Node("", &root)).map_err(|error| {
        let steps = error.path().clone();
        let within = |fault: Fault, step: &Segment| match step {
            Segment::Seq { index } => fault.within(*index),
            Segment::Map { key } => fault.within(key.as_str()),
            _ => fault,
        };
        let fault = steps.iter().rev().fold(error.into_inner(), within);
        fault.locate(path.zip(Some(text)))
    })
}

fn syntax_error(error: &toml::de::Error, text: &str, path: Option<&Path>) -> ExperimentError {
    let byte = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let start = text[..byte].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let message = match line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        Some(space) => format!(
            "this line has a no-break space or the like (U+{:04X}), as text copied from a page often does; type an ordinary space in its place",
            u32::from(space)
        ),
        None if path.is_none() => format!("{line}: {}", error.message()),
        None => format!("this is not valid TOML: {}", error.message()),
    };
    ExperimentError::at_byte(
        path.unwrap_or(Path::new("the experiment")),
        text.as_bytes(),
        byte,
        message,
    )
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("this table needs a {key}"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown key {key:?}; {}", nearest(key, known))).of_unknown_key()
    }
}

/// A key and its value.
#[derive(Clone, Copy)]
struct Node<'a>(&'a str, &'a Value);

impl Node<'_> {
    /// The visitor's answer, or else the fault that the value is not `what`.
    fn as_a<'de, V: Visitor<'de>>(self, what: &str, visitor: V) -> Result<V::Value, Fault> {
        let Self(key, value) = self;
        let visited = match *value {
            Value::Real(real) if real.fract() == 0.0 && real.abs() < EXACT_IN_A_FLOAT => {
                visitor.visit_i64(real as i64)
            }
            _ => self.deserialize_any(visitor),
        };
        visited.map_err(|_| match value {
            Value::Text(text) if text.trim().replace('_', "").parse::<f64>().is_ok() => Fault::new(
                format!("{key} must be {what}, and {text:?} in quotes is text; remove the quotes"),
            ),
            Value::Whole(0) => Fault::new(format!("{key} must be {what}, 1 or more")),
            _ => Fault::new(format!("{key} must be {what}")),
        })
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Methods that read a plain value, each with the words for it.
macro_rules! plain {
    ($($method:ident: $what:literal),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.as_a($what, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.1 {
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::Whole(whole) => visitor.visit_i64(*whole),
            Value::Large(whole) => visitor.visit_u64(*whole),
            Value::Real(real) => visitor.visit_f64(*real),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Table(_) => self.deserialize_map(visitor),
        }
    }

    plain! {
        deserialize_bool: "true or false",
        deserialize_u32: "a whole number that is not negative, and at most 4294967295",
        deserialize_u64: "a whole number that is not negative",
        deserialize_f64: "a number",
        deserialize_string: "text in quotes"
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let items = self.1.items().iter().map(|item| Node(self.0, item));
        visitor.visit_seq(SeqDeserializer::new(items))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Value::Table(pairs) = self.1 else {
            return Err(Fault::new(format!(
                "{} must be a table, with its keys under a [heading]",
                self.0
            )));
        };
        let pairs = pairs
            .iter()
            .map(|(key, value)| (key.as_str(), Node(key, value)));
        visitor.visit_map(MapDeserializer::new(pairs))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        options: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.1 {
            Value::Text(text) if options.contains(&text.as_str()) => {
                visitor.visit_enum(text.as_str().into_deserializer())
            }
            _ => Err(Fault::new(format!(
                "{} must be \"{}\"",
                self.0,
                options.join("\" or \"")
            ))),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier ignored_any
    }
}
