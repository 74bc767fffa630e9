//! A solver's parameters, each declared once for the command line, experiment files and help.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// The settings that a user gave a solver, from which [`Solver::configure`](super::Solver::configure)
/// takes its parameters.
///
/// Each method declares one parameter and returns its value. If the user's setting is bad it
/// returns the default, and the bench reports the fault instead of running the solver.
#[derive(Debug)]
pub struct Parameters {
    settings: Vec<(String, String)>,
    declared: Vec<Parameter>,
    error: Option<ParameterError>,
}

/// One declared parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in `--set` and in experiment files.
    pub name: &'static str,
    /// The value in use, in one canonical spelling.
    pub value: String,
    /// The values it accepts, in words.
    pub range: String,
    /// What it does.
    pub help: &'static str,
}

/// A setting that a solver cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParameterError {
    /// The key of the setting at fault.
    pub key: String,
    message: String,
}

impl Parameters {
    pub(crate) fn new(settings: Vec<(String, String)>) -> Self {
        Self {
            settings,
            declared: Vec::new(),
            error: None,
        }
    }

    /// A real number.
    pub fn real(
        &mut self,
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> f64 {
        let words = format!("a number from {} to {}", range.start(), range.end());
        self.declare(name, default, words, help, |text| real_in(text, &range))
    }

    /// A whole number.
    pub fn whole(
        &mut self,
        name: &'static str,
        default: usize,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> usize {
        let words = format!("a whole number from {} to {}", range.start(), range.end());
        self.declare(name, default, words, help, |text| whole_in(text, &range))
    }

    /// A real number, or `auto` (the default, given as `None`) for one that suits the puzzle.
    pub fn real_or_auto(
        &mut self,
        name: &'static str,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Option<f64> {
        let words = format!("a number from {} to {}", range.start(), range.end());
        self.or_auto(name, words, help, |text| real_in(text, &range))
    }

    /// A whole number, or `auto` (the default, given as `None`) for one that suits the puzzle.
    pub fn whole_or_auto(
        &mut self,
        name: &'static str,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> Option<usize> {
        let words = format!("a whole number from {} to {}", range.start(), range.end());
        self.or_auto(name, words, help, |text| whole_in(text, &range))
    }

    /// A switch.
    pub fn flag(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        self.declare(name, default, "true or false".to_owned(), help, |text| {
            text.to_ascii_lowercase().parse().ok()
        })
    }

    /// One of several named options, of which the first is the default.
    ///
    /// # Panics
    ///
    /// If there are no options.
    pub fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        options: &[(&'static str, T)],
        help: &'static str,
    ) -> T {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        let find = |text: &str| names.iter().position(|&name| name == text);
        let chosen = self.declare(name, names[0], names.join(" or "), help, |text| {
            Some(names[find(text)?])
        });
        options[find(chosen).unwrap_or(0)].1
    }

    fn or_auto<T: Display>(
        &mut self,
        name: &'static str,
        words: String,
        help: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let canonical = |text: &str| match text {
            "auto" => Some(text.to_owned()),
            _ => parse(text).map(|value| value.to_string()),
        };
        parse(&self.declare(
            name,
            "auto".to_owned(),
            format!("auto or {words}"),
            help,
            canonical,
        ))
    }

    fn declare<T: Display>(
        &mut self,
        name: &'static str,
        default: T,
        range: String,
        help: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> T {
        let mut given = self
            .settings
            .iter()
            .filter(|(key, _)| key == name)
            .map(|(_, text)| text);
        let parsed = match (given.next(), given.next()) {
            (None, _) => Ok(None),
            (Some(text), None) => parse(text.trim())
                .map(Some)
                .ok_or_else(|| format!("{name} must be {range}, not {text:?}")),
            _ => Err(format!("{name} is set twice; set it once")),
        };
        let value = parsed.unwrap_or_else(|message| {
            self.error.get_or_insert(ParameterError {
                key: name.to_owned(),
                message,
            });
            None
        });
        let value = value.unwrap_or(default);
        self.declared.push(Parameter {
            name,
            value: value.to_string(),
            range,
            help,
        });
        value
    }

    /// Every parameter declared, unless a setting was bad or matched none of them.
    pub(crate) fn finish(self, solver: &str) -> Result<Vec<Parameter>, ParameterError> {
        let names: Vec<_> = self
            .declared
            .iter()
            .map(|parameter| parameter.name)
            .collect();
        if let Some((key, _)) = self
            .settings
            .iter()
            .find(|(key, _)| !names.contains(&key.as_str()))
        {
            let message = format!(
                "{solver} has no parameter {key:?}; {}",
                nearest(key, &names)
            );
            return Err(ParameterError {
                key: key.clone(),
                message,
            });
        }
        self.error.map_or(Ok(self.declared), Err)
    }
}

fn real_in(text: &str, range: &RangeInclusive<f64>) -> Option<f64> {
    // Adding zero turns -0 into 0, so that each value has one spelling.
    text.replace('_', "")
        .parse()
        .ok()
        .filter(|value| range.contains(value))
        .map(|value: f64| value + 0.0)
}

/// Tuners and spreadsheets write whole numbers as `20.0` or `1e3`.
fn whole_in(text: &str, range: &RangeInclusive<usize>) -> Option<usize> {
    let value = real_in(text, &(*range.start() as f64..=*range.end() as f64))?;
    (value.fract() == 0.0).then_some(value as usize)
}

/// Advice for an unknown name: the nearest of the valid ones, and the whole list.
pub(crate) fn nearest(unknown: &str, valid: &[&str]) -> String {
    let unknown: String = unknown.to_lowercase().chars().take(100).collect();
    let likeness = |name: &&&str| strsim::jaro_winkler(&unknown, name);
    match valid
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(best) => format!(
            "the nearest is {best:?} (the choices are {})",
            valid.join(", ")
        ),
        None => "there are none".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn configure(settings: &[(&str, &str)]) -> Result<String, String> {
        let mut parameters = Parameters::new(
            settings
                .iter()
                .map(|&(key, value)| (key.into(), value.into()))
                .collect(),
        );
        let values = (
            parameters.real("cooling", 0.5, 0.0..=1.0, ""),
            parameters.whole("population", 10, 1..=1000, ""),
            parameters.whole_or_auto("length", 1..=9, ""),
            parameters.choice("mode", &[("a", 1), ("b", 2)], ""),
        );
        parameters
            .finish("x")
            .map(|_| format!("{values:?}"))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn settings_replace_defaults() {
        assert_eq!(configure(&[]).unwrap(), "(0.5, 10, None, 1)");
        let settings = [
            ("cooling", "-0"),
            ("population", "1e3"),
            ("length", "4"),
            ("mode", "b"),
        ];
        assert_eq!(configure(&settings).unwrap(), "(0.0, 1000, Some(4), 2)");
    }

    #[test]
    fn bad_settings_say_what_would_do() {
        for (key, value, advice) in [
            ("cooling", "NaN", "a number from 0 to 1"),
            ("population", "2.5", "a whole number from 1 to 1000"),
            (
                "population",
                "100000000000",
                "a whole number from 1 to 1000",
            ),
            ("length", "0", "auto or a whole number"),
            ("mode", "c", "a or b"),
            ("coling", "1", "the nearest is \"cooling\""),
        ] {
            assert!(
                configure(&[(key, value)]).unwrap_err().contains(advice),
                "{key}={value}"
            );
        }
        assert!(
            configure(&[("mode", "a"), ("mode", "b")])
                .unwrap_err()
                .contains("twice")
        );
    }
}
