//! Typed reading of TOML tables, with errors that keep their place in the file.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::search::nearest;

/// Something wrong at a byte offset of the file.
#[derive(Debug)]
pub(super) struct Fault {
    pub at: usize,
    pub message: String,
}

/// A table of the file.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub at: usize,
    entries: &'a DeTable<'a>,
}

/// A key and its value, or one item of its list.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>) -> Self {
        Self { at: 0, entries }
    }

    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        self.entries.iter().map(|(key, value)| Field {
            key: key.get_ref(),
            value,
        })
    }

    pub fn get(self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|field| field.key == key)
    }

    /// Reads a key if it is there.
    pub fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(Field<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.get(key).map(read).transpose()
    }

    /// Refuses any other key.
    pub fn only(self, keys: &[&str]) -> Result<Self, Fault> {
        match self.fields().find(|field| !keys.contains(&field.key)) {
            Some(field) => Err(field.fault(format!(
                "unknown key {:?}; {}",
                field.key,
                nearest(field.key, keys)
            ))),
            None => Ok(self),
        }
    }

    /// The tables under a key written as `[[key]]`.
    pub fn tables(self, key: &str) -> Result<Vec<Self>, Fault> {
        self.get(key).map_or(Ok(Vec::new()), |field| {
            field.items()?.into_iter().map(Field::table).collect()
        })
    }

    pub fn fault(self, message: impl Display) -> Fault {
        Fault {
            at: self.at,
            message: message.to_string(),
        }
    }
}

impl<'a> Field<'a> {
    pub fn fault(self, message: impl Display) -> Fault {
        Fault {
            at: self.value.span().start,
            message: message.to_string(),
        }
    }

    fn must_be(self, what: impl Display) -> Fault {
        self.fault(format!("{} must be {what}", self.key))
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    /// The items of a list, or a single value as a list of one.
    pub fn items(self) -> Result<Vec<Self>, Fault> {
        match self.value.get_ref() {
            DeValue::Array(items) if items.is_empty() => Err(self.fault(format!(
                "{} is an empty list; give it at least one value",
                self.key
            ))),
            DeValue::Array(items) => Ok(items.iter().map(|value| Self { value, ..self }).collect()),
            _ => Ok(vec![self]),
        }
    }

    pub fn table(self) -> Result<Table<'a>, Fault> {
        let entries = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.must_be("a table, with its keys under a [heading]"))?;
        Ok(Table {
            at: self.value.span().start,
            entries,
        })
    }

    pub fn text(self) -> Result<&'a str, Fault> {
        self.value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn parsed<T: FromStr<Err: Display>>(self) -> Result<T, Fault> {
        self.text()?.parse().map_err(|error| self.fault(error))
    }

    pub fn flag(self) -> Result<bool, Fault> {
        self.value
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.must_be("true or false"))
    }

    fn integer(self) -> Option<i128> {
        let integer = self.value.get_ref().as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn number(self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().map(|integer| integer as f64),
        }
    }

    /// A whole number, which may be written as `1e6`.
    pub fn whole(self, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let exact = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
        let integer = self
            .integer()
            .or_else(|| self.number().filter(exact).map(|number| number as i128));
        let whole = integer
            .and_then(|integer| u64::try_from(integer).ok())
            .filter(|whole| range.contains(whole));
        whole.ok_or_else(|| match range.end() {
            &u64::MAX => self.must_be(format!("a whole number, {} or more", range.start())),
            end => self.must_be(format!("a whole number from {} to {end}", range.start())),
        })
    }

    pub fn real(self, range: RangeInclusive<f64>) -> Result<f64, Fault> {
        let real = self.number().filter(|real| range.contains(real));
        real.ok_or_else(|| {
            self.must_be(format!(
                "a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    /// A number, switch or text, as `--set` would take it.
    pub fn setting(self) -> Result<String, Fault> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Float(float) => Ok(float.as_str().to_owned()),
            _ => self
                .integer()
                .map(|integer| integer.to_string())
                .ok_or_else(|| self.must_be("a number, true, false or text, or a list of those")),
        }
    }
}
