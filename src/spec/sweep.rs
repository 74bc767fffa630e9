//! A `[[solver]]` table, and the settings that its lists expand into.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::design::Setting;
use super::fault::Fault;
use super::value::{Value, in_order};
use crate::harness::{Answers, ConfigureError, Configured, Method, Program, Registry};
use crate::search::{Domain, Parameter, ParameterError};

const MAX_LABEL: usize = 80;
/// The keys that bring in a solver which is not registered.
pub(super) const SOURCES: [&str; 3] = ["command", "function", "answers"];

/// A solver and its parameters. Each parameter that is a list multiplies its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sweep {
    /// A registered solver, or any other name for one that has `command`, `function` or `answers`.
    pub name: String,
    /// Its name in results, if not the solver's.
    pub label: Option<String>,
    /// Its parameters in the order written, and its other keys.
    #[serde(flatten, with = "in_order")]
    pub keys: Vec<(String, Value)>,
}

impl Sweep {
    /// A solver with its defaults.
    pub fn of(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            label: None,
            keys: Vec::new(),
        }
    }

    /// The same with this key set.
    #[must_use]
    pub fn with(mut self, key: &str, value: Value) -> Self {
        match self.keys.iter_mut().find(|(other, _)| other == key) {
            Some((_, held)) => *held = value,
            None => self.keys.push((key.to_owned(), value)),
        }
        self
    }

    /// Tells its parameters from its other keys. An outside program starts in `home`.
    pub(crate) fn read<'a>(
        &'a self,
        registry: &'a Registry,
        home: &Path,
    ) -> Result<Axes<'a>, Fault> {
        let method = registry.find(&self.name);
        let declared = method
            .as_ref()
            .map(|method| method.parameters())
            .unwrap_or_default();
        // A solver may have a parameter with one of the table's own names.
        let is_own = |key: &str| {
            (SOURCES.contains(&key) || ["input", "source_folder", "tune"].contains(&key))
                && declared.iter().all(|parameter| parameter.name != key)
        };
        let own = |key: &str| {
            self.keys
                .iter()
                .find(|(other, _)| other == key && is_own(key))
                .map(|(_, value)| value)
        };
        let source_folder = own("source_folder").and_then(Value::text);
        let home = &home.join(source_folder.as_deref().unwrap_or(""));
        let mut sources = SOURCES.into_iter().filter_map(|key| Some((key, own(key)?)));
        let source = match (sources.next(), sources.next(), method) {
            (_, Some((key, _)), _) => {
                return Err(Fault::at(
                    key,
                    "give only one of command, function and answers",
                ));
            }
            (None, _, method) => {
                Source::Method(method.map_err(|error| Fault::at("name", error))?.clone())
            }
            (Some((key, _)), _, Ok(_)) => {
                let message = format!(
                    "{} is a registered solver; give your {key} another name",
                    self.name
                );
                return Err(Fault::at("name", message));
            }
            (Some((key, value)), _, Err(_)) => {
                check_label(&self.name).map_err(|fault| fault.within("name"))?;
                self.source(key, value, own("input"), registry, home)?
            }
        };
        if own("input").is_some() && own("command").is_none() {
            return Err(Fault::at(
                "input",
                "input is for an outside program, which needs a command",
            ));
        }
        self.label
            .as_deref()
            .map_or(Ok(()), check_label)
            .map_err(|fault| fault.within("label"))?;
        let parameters = self
            .keys
            .iter()
            .filter(|(key, _)| !is_own(key))
            .map(|(key, value)| {
                Ok(Axis {
                    key,
                    is_swept: matches!(value, Value::List(_)),
                    values: value.texts(key)?,
                })
            });
        Ok(Axes {
            label: self.label.as_ref().unwrap_or(&self.name),
            parameters: parameters.collect::<Result<_, Fault>>()?,
            ranges: own("tune")
                .map_or(Ok(Vec::new()), ranges)
                .map_err(|fault| fault.within("tune"))?,
            source,
            source_folder,
            registry,
        })
    }

    /// The solver that one of the [`SOURCES`] brings in.
    fn source(
        &self,
        key: &str,
        value: &Value,
        input: Option<&Value>,
        registry: &Registry,
        home: &Path,
    ) -> Result<Source, Fault> {
        match (key, value) {
            ("command", Value::List(_)) => {
                let input = input.map(|input| input.text().unwrap_or_default());
                let program = Program::new(&self.name, value.texts(key)?, input, home);
                program
                    .map(|program| Source::Program(program.into()))
                    .map_err(|error| Fault::at(error.key.as_str(), &error))
            }
            ("command", _) => Err(Fault::at(
                key,
                "command must be a list of words, such as [\"python3\", \"mine.py\"], since no shell splits it",
            )),
            ("function", Value::Text(reference)) => {
                let method = registry.load(&self.name, home, reference);
                method
                    .map(Source::Method)
                    .map_err(|reason| Fault::at(key, reason))
            }
            (_, Value::Text(file)) => Ok(Source::Method(Answers::method(&self.name, home, file))),
            _ => Err(Fault::at(key, format!("{key} must be text in quotes"))),
        }
    }
}

enum Source {
    Method(Method),
    /// Its parameters are whatever its table has.
    Program(Box<Program>),
}

/// A sweep that has been read, and can make its settings.
pub(crate) struct Axes<'a> {
    pub label: &'a str,
    pub parameters: Vec<Axis<'a>>,
    /// The ranges that it gives a tuning.
    pub ranges: Vec<(String, Domain)>,
    source: Source,
    source_folder: Option<String>,
    registry: &'a Registry,
}

/// A parameter that is set, and its one or more values.
pub(crate) struct Axis<'a> {
    pub key: &'a str,
    pub is_swept: bool,
    pub values: Vec<String>,
}

impl Axes<'_> {
    /// How many settings it has, without making them.
    pub fn len(&self) -> u64 {
        let counts = self.parameters.iter().map(|axis| axis.values.len() as u64);
        counts.fold(1, u64::saturating_mul)
    }

    /// Its solver with these parameters.
    pub fn configure(&self, values: &[(&str, &str)]) -> Result<Configured, ConfigureError> {
        Ok(match &self.source {
            Source::Program(program) => program.configure(values, self.registry)?,
            Source::Method(method) => self.registry.set_up(method.clone(), values)?,
        })
    }

    /// The parameters that its solver declares. An outside program declares none.
    pub fn declared(&self) -> Vec<Parameter> {
        match &self.source {
            Source::Program(_) => Vec::new(),
            Source::Method(method) => method.parameters(),
        }
    }

    /// What is wrong with one of these parameters.
    pub fn fault_of(&self, key: &str, values: &[(&str, &str)]) -> Option<ConfigureError> {
        let error = self.configure(values).err();
        error.filter(|error| matches!(error, ConfigureError::Parameter(bad) if bad.key == key))
    }

    /// Every setting; the last parameter varies fastest. Combinations that make no sense are left
    /// out and listed in `warnings`, unless no other is left.
    pub fn settings(
        &self,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(Setting, Configured)>, Fault> {
        let (mut settings, mut first_conflict) = (Vec::new(), None);
        let mut skipped: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let choices = (self.parameters.iter())
            .map(|axis| axis.values.iter().map(|value| (axis.key, value.as_str())));
        for values in choices.multi_cartesian_product() {
            let value_of = |key: &str| {
                values
                    .iter()
                    .find(|pair| pair.0 == key)
                    .map_or("", |pair| pair.1)
            };
            match self.configure(&values) {
                Ok(solver) => settings.push((self.setting(&solver), solver)),
                Err(ConfigureError::Parameter(error)) => {
                    let fault = self.locate(&error, value_of(&error.key));
                    if !error.is_conflict {
                        return Err(fault);
                    }
                    first_conflict.get_or_insert(fault);
                    skipped
                        .entry(error.to_string())
                        .or_default()
                        .push(self.label_with(value_of));
                }
                Err(unknown) => return Err(Fault::at("name", unknown)),
            }
        }
        for (reason, labels) in skipped {
            warnings.push(format!("skipped {}: {reason}", labels.join(", ")));
        }
        match first_conflict {
            Some(fault) if settings.is_empty() => Err(fault),
            _ => Ok(settings),
        }
    }

    /// The place in the table of the value that its solver refused.
    fn locate(&self, error: &ParameterError, value: &str) -> Fault {
        let axis = self.parameters.iter().find(|axis| axis.key == error.key);
        let place = axis.and_then(|axis| axis.values.iter().position(|other| other == value));
        let fault = Fault::at(place.unwrap_or(0), error).within(error.key.as_str());
        let is_unknown = self.declared().iter().all(|own| own.name != error.key);
        match self.source {
            Source::Method(_) if is_unknown => fault.of_unknown_key(),
            _ => fault,
        }
    }

    /// Its label, followed by the value of each parameter that it sweeps.
    fn label_with<'v>(&self, value_of: impl Fn(&str) -> &'v str) -> String {
        let swept = self.parameters.iter().filter(|axis| axis.is_swept);
        match swept
            .map(|axis| format!("{}={}", axis.key, value_of(axis.key)))
            .join(",")
        {
            none if none.is_empty() => self.label.to_owned(),
            values => format!("{}[{}]", self.label, values.replace(char::is_control, " ")),
        }
    }

    fn setting(&self, solver: &Configured) -> Setting {
        let mut setting = Setting::of(self.label, solver);
        setting.source_folder.clone_from(&self.source_folder);
        let swept = self.parameters.iter().filter(|axis| axis.is_swept);
        setting.swept = swept.map(|axis| axis.key.to_owned()).collect();
        setting.label = self.label_with(|key| &setting.parameters[key]);
        setting
    }
}

/// Reads `tune`: two numbers are the ends of a range, and any other list gives the options.
fn ranges(table: &Value) -> Result<Vec<(String, Domain)>, Fault> {
    let Value::Table(pairs) = table else {
        return Err(Fault::new(
            "tune must be a table, as in tune.temperature = [0.1, 1.0]",
        ));
    };
    let number = |value: &Value| match *value {
        Value::Whole(whole) => Some(whole as f64),
        Value::Real(real) => Some(real),
        _ => None,
    };
    let domain = |(key, value): &(String, Value)| {
        let empty = || {
            Fault::at(
                key.as_str(),
                format!(
                    "the domain of {key} is empty; give [LOW, HIGH] with LOW below HIGH, or a list of options"
                ),
            )
        };
        let domain = match value.items() {
            [] => return Err(empty()),
            &[Value::Whole(low @ 0..), Value::Whole(high)] if low < high => {
                Domain::Whole(low as usize..=high as usize)
            }
            [low, high] if let (Some(low), Some(high)) = (number(low), number(high)) => {
                (low < high && (high - low).is_finite())
                    .then_some(Domain::Real(low..=high))
                    .ok_or_else(empty)?
            }
            _ => Domain::Options(value.texts(key)?),
        };
        Ok((key.clone(), domain))
    };
    pairs.iter().map(domain).collect()
}

fn check_label(label: &str) -> Result<(), Fault> {
    if label.starts_with(['=', '+', '-', '@']) {
        Err(Fault::new(format!(
            "a spreadsheet would take the label {label:?} for a formula; begin it with a letter"
        )))
    } else if label.is_empty()
        || label.trim() != label
        || label.contains(char::is_control)
        || label.chars().count() > MAX_LABEL
    {
        Err(Fault::new(format!(
            "a label must be 1 to {MAX_LABEL} characters on one line, with no space at either end"
        )))
    } else {
        Ok(())
    }
}
