//! Reads serde types from TOML as people write it, and says what is wrong in plain words.
//!
//! Beyond what TOML's own reader does, one value may stand for a list of one, a whole number may
//! be written `1e6`, and an unknown key gets the nearest known one.

use std::fmt::Display;
use std::path::Path;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use toml::de::{DeTable, DeValue};

use super::fault::{ExperimentError, Fault};
use crate::search::nearest;

/// Floats hold every whole number up to here.
const EXACT_IN_A_FLOAT: f64 = 9e15;

/// Without a path, a fault names its key in place of its line.
pub(super) fn read<T: DeserializeOwned>(
    text: &str,
    path: Option<&Path>,
) -> Result<T, ExperimentError> {
    let root = DeTable::parse(text).map_err(|error| {
        let byte = error.span().map_or(0, |span| span.start);
        let start = text.floor_char_boundary(byte);
        let start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let message = match line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
            Some(space) => format!(
                "this line has a no-break space or the like (U+{:04X}), as text copied from a page often does; type an ordinary space in its place",
                u32::from(space)
            ),
            None => format!("this is not valid TOML: {}", error.message()),
        };
        ExperimentError::at_byte(path.unwrap_or(Path::new("the experiment")), text.as_bytes(), byte, message)
    })?;
    let value = &DeValue::Table(root.into_inner());
    T::deserialize(Node { key: "", value }).map_err(|fault| fault.locate(path.zip(Some(text))))
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("this table needs a {key}"))
    }
}

/// A value, and the key under which it stands.
#[derive(Clone, Copy)]
struct Node<'a> {
    key: &'a str,
    value: &'a DeValue<'a>,
}

impl Node<'_> {
    fn must_be(self, what: impl Display) -> Fault {
        Fault::new(format!("{} must be {what}", self.key))
    }

    fn integer(self) -> Option<i128> {
        let integer = self.value.as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    /// `what` names the numbers that would do.
    fn number(self, what: &str) -> Result<f64, Fault> {
        let number = match self.value {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::String(text) if text.trim().replace('_', "").parse::<f64>().is_ok() => {
                return Err(self.must_be(format!(
                    "{what}, and {text:?} in quotes is text; remove the quotes"
                )));
            }
            _ => self.integer().map(|integer| integer as f64),
        };
        number.ok_or_else(|| self.must_be(what))
    }

    fn whole(self, most: u64) -> Result<u64, Fault> {
        let number = self.number("a whole number")?;
        let is_exact = number.fract() == 0.0 && number.abs() < EXACT_IN_A_FLOAT;
        match self.integer().or(is_exact.then_some(number as i128)) {
            Some(whole) if whole > most.into() => Err(self.must_be(format!("at most {most}"))),
            Some(whole) if whole < 0 => Err(self.must_be("a whole number that is not negative")),
            Some(whole) => Ok(whole as u64),
            None => Err(self.must_be("a whole number")),
        }
    }
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(flag) => visitor.visit_bool(*flag),
            DeValue::Array(_) => self.deserialize_seq(visitor),
            DeValue::Table(_) => self.deserialize_map(visitor),
            _ => match self.integer().map(i64::try_from) {
                Some(Ok(integer)) => visitor.visit_i64(integer),
                Some(Err(_)) => visitor.visit_u64(self.whole(u64::MAX)?),
                None => visitor.visit_f64(self.number("a number, true, false or text")?),
            },
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(
            self.value
                .as_bool()
                .ok_or_else(|| self.must_be("true or false"))?,
        )
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u64(self.whole(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        // Only a type that excludes 0 can refuse it.
        let whole = visitor.visit_u64::<Fault>(self.whole(u64::MAX)?);
        whole.map_err(|_| self.must_be("a whole number, 1 or more"))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.number("a number")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(
            self.value
                .as_str()
                .ok_or_else(|| self.must_be("text in quotes"))?,
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let values: Vec<_> = match self.value {
            DeValue::Array(items) => items.iter().map(|item| item.get_ref()).collect(),
            single => vec![single],
        };
        visitor.visit_seq(Items(
            values
                .into_iter()
                .map(|value| Node { value, ..self })
                .enumerate(),
        ))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let table = self.value.as_table();
        let table =
            table.ok_or_else(|| self.must_be("a table, with its keys under a [heading]"))?;
        let nodes = table.iter().map(|(key, value)| Node {
            key: key.get_ref(),
            value: value.get_ref(),
        });
        visitor.visit_map(Entries {
            nodes,
            current: self,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let keys = self
            .value
            .as_table()
            .into_iter()
            .flat_map(|table| table.keys());
        match keys
            .map(|key| key.get_ref().as_ref())
            .find(|key| !known.contains(key))
        {
            Some(key) => Err(Fault::at(
                key,
                format!("unknown key {key:?}; {}", nearest(key, known)),
            )),
            None => self.deserialize_map(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        options: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value.as_str().filter(|text| options.contains(text)) {
            Some(option) => visitor.visit_enum(StrDeserializer::new(option)),
            None => Err(self.must_be(format!("\"{}\"", options.join("\" or \"")))),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct identifier ignored_any
    }
}

struct Items<I>(I);

impl<'de, 'a, I: Iterator<Item = (usize, Node<'a>)>> de::SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let read = |(index, node)| {
            seed.deserialize(node)
                .map_err(|fault: Fault| fault.within(index))
        };
        self.0.next().map(read).transpose()
    }
}

struct Entries<'a, I> {
    nodes: I,
    current: Node<'a>,
}

impl<'de, 'a, I: Iterator<Item = Node<'a>>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let node = self.nodes.next().inspect(|&node| self.current = node);
        node.map(|node| seed.deserialize(StrDeserializer::new(node.key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self.current)
            .map_err(|fault| fault.within(self.current.key))
    }
}
