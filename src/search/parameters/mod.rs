//! A solver's parameters, each declared once for the command line, experiment files and help.

mod names;
mod parameter;

use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::{Either, Itertools};

pub(crate) use names::{named, nearest};
pub use parameter::{Domain, Parameter, ParameterError};

/// The largest count that a parameter should ask for.
pub const MAX_COUNT: usize = 1_000_000_000;

/// The settings that a user gave a solver, from which [`Solver::configure`](super::Solver::configure)
/// takes its parameters.
///
/// Each method declares one parameter and returns its value. If the user's setting is bad it
/// returns the default, and the bench reports the fault instead of running the solver.
#[derive(Debug)]
pub struct Parameters {
    settings: Vec<(String, String)>,
    declared: Vec<Parameter>,
    /// What a tuning may try of the next parameter to be declared.
    tuning: Option<Tuning>,
    error: Option<ParameterError>,
}

#[derive(Debug)]
enum Tuning {
    Range(RangeInclusive<f64>),
    Options,
}

impl Tuning {
    fn within(self, domain: &Domain) -> Domain {
        match (self, domain) {
            (Self::Range(range), Domain::Whole(_)) => {
                Domain::Whole(*range.start() as usize..=*range.end() as usize)
            }
            (Self::Range(range), _) => Domain::Real(range),
            (Self::Options, _) => domain.clone(),
        }
    }
}

impl Parameters {
    pub(crate) fn new(settings: Vec<(String, String)>) -> Self {
        Self {
            settings,
            declared: Vec::new(),
            tuning: None,
            error: None,
        }
    }

    /// Lets a tuning try this range of the number that is declared next:
    /// `parameters.tuned(0.1..=1.5).real("temperature", 0.4, 0.0..=1000.0, "…")`.
    pub fn tuned(&mut self, range: RangeInclusive<f64>) -> &mut Self {
        self.tuning = Some(Tuning::Range(range));
        self
    }

    /// Lets a tuning try every option of the choice or switch that is declared next.
    pub fn tuned_options(&mut self) -> &mut Self {
        self.tuning = Some(Tuning::Options);
        self
    }

    /// A real number.
    pub fn real(
        &mut self,
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> f64 {
        let domain = Domain::Real(range.clone());
        self.declare(name, default, &[], domain, help, |text| {
            real_in(text, &range)
        })
    }

    /// A whole number.
    pub fn whole(
        &mut self,
        name: &'static str,
        default: usize,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> usize {
        let domain = Domain::Whole(range.clone());
        self.declare(name, default, &[], domain, help, |text| {
            whole_in(text, &range)
        })
    }

    /// Any whole number that a float holds exactly. A tuning tries none below 0.
    pub fn integer(&mut self, name: &'static str, default: i64, help: &'static str) -> i64 {
        const EXACT: f64 = (1u64 << 53) as f64;
        let domain = Domain::Whole(0..=usize::MAX);
        self.declare(name, default, &[], domain, help, |text| {
            let value = real_in(text, &(-EXACT..=EXACT))?;
            (value.fract() == 0.0).then_some(value as i64)
        })
    }

    /// A real number, or `auto` (the default, given as `None`) for one that suits the puzzle.
    pub fn real_or_auto(
        &mut self,
        name: &'static str,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Option<f64> {
        let domain = Domain::Real(range.clone());
        let parse = |text: &str| real_in(text, &range);
        self.number_or_word(name, &["auto"], domain, help, parse)
            .right()
    }

    /// A whole number, or `auto` (the default, given as `None`) for one that suits the puzzle.
    pub fn whole_or_auto(
        &mut self,
        name: &'static str,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> Option<usize> {
        self.whole_or_word(name, &["auto"], range, help).right()
    }

    /// A whole number, or one of some words, of which the first is the default.
    pub(crate) fn whole_or_word(
        &mut self,
        name: &'static str,
        words: &[&'static str],
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> Either<&'static str, usize> {
        let domain = Domain::Whole(range.clone());
        self.number_or_word(name, words, domain, help, |text| whole_in(text, &range))
    }

    /// A switch.
    pub fn flag(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        let domain = Domain::Options(vec!["true".to_owned(), "false".to_owned()]);
        self.declare(name, default, &[], domain, help, |text| {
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
        let domain = Domain::Options(options.iter().map(|option| option.0.to_owned()).collect());
        let find = |text: &str| options.iter().find(|option| option.0 == text);
        let parse = |text: &str| Some(find(text)?.0);
        let chosen = self.declare(name, options[0].0, &[], domain, help, parse);
        find(chosen).unwrap_or(&options[0]).1
    }

    /// Any text.
    pub fn text(&mut self, name: &'static str, default: &str, help: &'static str) -> String {
        let parse = |text: &str| Some(text.to_owned());
        self.declare(name, default.to_owned(), &[], Domain::Text, help, parse)
    }

    /// As [`Parameters::tuned`], for a number that has been declared already.
    pub fn tune(&mut self, name: &str, range: RangeInclusive<f64>) {
        self.set_tuned(name, Tuning::Range(range));
    }

    /// As [`Parameters::tuned_options`], for a choice or switch that has been declared already.
    pub fn tune_options(&mut self, name: &str) {
        self.set_tuned(name, Tuning::Options);
    }

    fn set_tuned(&mut self, name: &str, tuning: Tuning) {
        match self.declared.iter_mut().find(|own| own.name == name) {
            Some(parameter) => parameter.tuned = Some(tuning.within(&parameter.domain)),
            None => self.reject(name, format!("{name} must be declared before it is tuned")),
        }
    }

    /// Refuses the value of a parameter because it makes no sense beside another. A sweep skips
    /// such a combination, and lists it.
    pub fn refuse(&mut self, name: &str, reason: impl Into<String>) {
        self.error.get_or_insert(ParameterError {
            is_conflict: true,
            ..ParameterError::new(name, reason)
        });
    }

    /// Refuses a value that is wrong whatever the others are, which outranks a conflict.
    pub(crate) fn reject(&mut self, name: &str, reason: impl Into<String>) {
        if self.error.as_ref().is_none_or(|error| error.is_conflict) {
            self.error = Some(ParameterError::new(name, reason));
        }
    }

    fn number_or_word<T: Display>(
        &mut self,
        name: &'static str,
        words: &[&'static str],
        domain: Domain,
        help: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Either<&'static str, T> {
        self.declare(name, Either::Left(words[0]), words, domain, help, |text| {
            let word = words.iter().copied().find(|&word| word == text);
            word.map(Either::Left).or(parse(text).map(Either::Right))
        })
    }

    /// `parse` reads one of the `words` or a value of the `domain`.
    fn declare<T: Display>(
        &mut self,
        name: &'static str,
        default: T,
        words: &[&str],
        domain: Domain,
        help: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> T {
        let range = match words {
            [] => domain.to_string(),
            _ => format!("{} or {domain}", words.join(", ")),
        };
        let given = self.settings.iter().filter(|setting| setting.0 == name);
        let parsed = match given.at_most_one() {
            Ok(None) => Ok(None),
            Ok(Some((_, text))) => parse(text.trim())
                .map(Some)
                .ok_or_else(|| format!("{name} must be {range}, not {text:?}")),
            Err(_) => Err(format!("{name} is set twice; set it once")),
        };
        let parsed = parsed.map_err(|message| self.reject(name, message));
        let default_text = default.to_string();
        let value = parsed.ok().flatten().unwrap_or(default);
        self.declared.push(Parameter {
            name,
            value: value.to_string(),
            range,
            help,
            default: default_text,
            tuned: self.tuning.take().map(|tuning| tuning.within(&domain)),
            domain,
        });
        value
    }

    pub(crate) fn declared(&self) -> &[Parameter] {
        &self.declared
    }

    /// Every parameter declared, unless a setting was bad or matched none of them.
    pub(crate) fn finish(self, solver: &str) -> Result<Vec<Parameter>, ParameterError> {
        let names: Vec<_> = self.declared.iter().map(|own| own.name).collect();
        let mut keys = self.settings.iter().map(|setting| setting.0.as_str());
        if let Some(key) = keys.find(|key| !names.contains(key)) {
            let advice = nearest(key, &names);
            let message = format!("{solver} has no parameter {key:?}; {advice}");
            return Err(ParameterError::new(key, message));
        }
        self.error.map_or(Ok(self.declared), Err)
    }
}

fn real_in(text: &str, range: &RangeInclusive<f64>) -> Option<f64> {
    let value: f64 = text.replace('_', "").parse().ok()?;
    // Adding zero turns -0 into 0, so that each value has one spelling.
    range.contains(&value).then_some(value + 0.0)
}

/// Tuners and spreadsheets write whole numbers as `20.0` or `1e3`.
fn whole_in(text: &str, range: &RangeInclusive<usize>) -> Option<usize> {
    let value = real_in(text, &(*range.start() as f64..=*range.end() as f64))?;
    (value.fract() == 0.0).then_some(value as usize)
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
            ("zebra", "1", "zebra\"; the choices are cooling, population"),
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
