//! Numbers and lists as people read them.

use crate::results::Measure;

/// The names that a sentence gives before it counts the rest.
const MAX_LISTED: usize = 6;

/// What a number measures, which decides how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Exact, with thousands marked.
    Count,
    /// To three significant digits.
    Number,
    Seconds,
    /// From 0 to 1, written as a percentage.
    Share,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            _ if value.is_nan() => "–".to_owned(),
            _ if value.is_infinite() => "∞".to_owned(),
            Self::Count => grouped(value),
            Self::Number => rounded(value),
            Self::Seconds => match value {
                0.0 => "0 s".to_owned(),
                ..0.000_999_5 => format!("{} µs", rounded(value * 1e6)),
                ..0.999_5 => format!("{} ms", rounded(value * 1e3)),
                _ => format!("{} s", rounded(value)),
            },
            // Rounding must not turn "nearly" into "always" or "never".
            Self::Share if (0.9995..1.0).contains(&value) => ">99.9%".to_owned(),
            Self::Share if 0.0 < value && value < 0.0005 => "<0.1%".to_owned(),
            Self::Share => format!("{}%", (value * 1000.0).round() / 10.0),
        }
    }
}

impl Measure {
    /// Of the two that can rank.
    pub(super) fn other(self) -> Self {
        match self {
            Self::Seconds => Self::Evaluations,
            _ => Self::Seconds,
        }
    }

    pub(super) fn unit(self) -> Unit {
        match self {
            Self::Seconds => Unit::Seconds,
            _ => Unit::Number,
        }
    }

    /// Its name in a column's or a file's.
    pub(super) fn key(self) -> &'static str {
        ["evaluations", "iterations", "seconds"][self as usize]
    }

    /// Its name in a sentence.
    pub(super) fn noun(self) -> &'static str {
        ["evaluations", "iterations", "CPU time"][self as usize]
    }

    /// An amount of it in a sentence.
    pub(super) fn amount(self, value: f64) -> String {
        match self {
            Self::Seconds => Unit::Seconds.show(value),
            _ => format!("{} {}", rounded(value), self.noun()),
        }
    }
}

/// Such as "a, b and c", unless there are none.
pub(super) fn listed(items: impl IntoIterator<Item: Into<String>>) -> Option<String> {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = match items.len() > MAX_LISTED + 1 {
        true => format!("{} others", items.drain(MAX_LISTED..).len()),
        false => items.pop()?,
    };
    let and = only_if(!items.is_empty(), " and ");
    Some(format!("{}{and}{last}", items.join(", ")))
}

/// Words that a sentence has only in some cases.
pub(super) fn only_if<T: Default>(is_so: bool, words: T) -> T {
    if is_so { words } else { T::default() }
}

/// A count and its noun, such as `1 puzzle` or `1,000 puzzles`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", grouped(count as f64)),
    }
}

fn rounded(value: f64) -> String {
    let value: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 | 1e-6..1e3 => value.to_string(),
        1e3..1e12 => grouped(value),
        _ => format!("{value:e}"),
    }
}

pub(super) fn grouped(value: f64) -> String {
    let mut text = format!("{value:.0}");
    let first = usize::from(value < 0.0);
    for place in (first + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        for (unit, value, text) in [
            (Unit::Count, 1_234_567.0, "1,234,567"),
            (Unit::Count, 100.0, "100"),
            (Unit::Number, 42_449.0, "42,400"),
            (Unit::Number, -999.7, "-1,000"),
            (Unit::Number, 9.749e34, "9.75e34"),
            (Unit::Number, 0.012_34, "0.0123"),
            (Unit::Seconds, 0.000_999_7, "1 ms"),
            (Unit::Seconds, 0.000_012_5, "12.5 µs"),
            (Unit::Seconds, f64::INFINITY, "∞"),
            (Unit::Share, 0.999_9, ">99.9%"),
            (Unit::Share, 0.395, "39.5%"),
        ] {
            assert_eq!(unit.show(value), text);
        }
    }
}
