//! The values of a `[[solver]]` table.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fault::{Fault, require};

/// What a key of a [`Sweep`](super::Sweep) can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A switch.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// A whole number too large for [`Value::Whole`].
    Large(u64),
    /// Any other number.
    Real(f64),
    /// A named option, or other text.
    Text(String),
    /// The values of a sweep, or the words of a command.
    List(Vec<Value>),
    /// Keys and values, as under `tune`.
    Table(#[serde(with = "in_order")] Vec<(String, Value)>),
}

/// A table as its pairs. Their order decides labels, and the order of the settings.
pub(super) mod in_order {
    use super::*;

    type Pairs = Vec<(String, Value)>;

    pub fn serialize<S: Serializer>(pairs: &Pairs, target: S) -> Result<S::Ok, S::Error> {
        target.collect_map(pairs.iter().map(|(key, value)| (key, value)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(source: D) -> Result<Pairs, D::Error> {
        struct Collect;
        impl<'de> Visitor<'de> for Collect {
            type Value = Pairs;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Pairs, A::Error> {
                std::iter::from_fn(|| table.next_entry().transpose()).collect()
            }
        }
        source.deserialize_map(Collect)
    }
}

impl Value {
    /// The items of a list, or a single value as a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// A single value as `--set` would take it.
    pub(crate) fn text(&self) -> Option<String> {
        match self {
            Self::Flag(flag) => Some(flag.to_string()),
            Self::Whole(whole) => Some(whole.to_string()),
            Self::Large(whole) => Some(whole.to_string()),
            Self::Real(real) => Some(format!("{real:?}")),
            Self::Text(text) => Some(text.clone()),
            Self::List(_) | Self::Table(_) => None,
        }
    }

    /// The number or switch that [`Value::text`] writes so, or else the text itself.
    pub(crate) fn from_text(text: &str) -> Self {
        let typed = text.parse().map(Self::Flag).ok();
        let typed = typed.or(text.parse().map(Self::Whole).ok());
        let typed = typed.or(text.parse().map(Self::Real).ok());
        let same = typed.filter(|value| value.text().as_deref() == Some(text));
        same.unwrap_or_else(|| Self::Text(text.to_owned()))
    }

    /// Each item as text.
    pub(super) fn texts(&self, key: &str) -> Result<Vec<String>, Fault> {
        let empty = format!("{key} is an empty list; give it at least one value");
        require(!self.items().is_empty(), key, empty)?;
        let wrong = format!("{key} must be a number, true, false or text, or a list of those");
        let texts: Option<_> = self.items().iter().map(Self::text).collect();
        texts.ok_or(Fault::at(key, wrong))
    }
}
