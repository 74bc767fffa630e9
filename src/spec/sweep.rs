//! A `[[solver]]` table, and the settings that its lists expand into.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::design::Setting;
use super::fault::{Fault, must_be, require};
use super::value::{Value, in_order};
use crate::harness::{Answers, Configured, Method, Program, Registry};
use crate::search::{Domain, Parameter, ParameterError};

const MAX_LABEL: usize = 80;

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

/// A sweep that has been read, and can make its settings.
pub(crate) struct Axes<'a> {
    pub label: &'a str,
    pub parameters: Vec<Axis<'a>>,
    /// The ranges that it gives a tuning.
    pub ranges: Vec<(String, Domain)>,
    /// What all its settings take from the table.
    shared: Setting,
    /// `None` for a program, whose method depends on its parameters.
    method: Option<Method>,
    home: PathBuf,
    registry: &'a Registry,
}

/// A parameter that is set, and its one or more values.
pub(crate) struct Axis<'a> {
    pub key: &'a str,
    pub is_swept: bool,
    pub values: Vec<String>,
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

    /// Tells its parameters from its other keys. Its paths start from `home`.
    pub(crate) fn read<'a>(
        &'a self,
        registry: &'a Registry,
        home: &Path,
    ) -> Result<Axes<'a>, Fault> {
        let label = self.label.as_ref().unwrap_or(&self.name);
        let registered = registry.find(&self.name);
        let declared = registered.map_or(Vec::new(), Method::parameters);
        let (mut parameters, mut ranges, mut shared) = (Vec::new(), Vec::new(), Setting::default());
        for (key, value) in &self.keys {
            let is_text = matches!(value, Value::Text(_));
            let text = || must_be(is_text, key, "text in quotes").map(|()| value.text());
            // A solver may have a parameter with one of the table's own names.
            let is_declared = declared.iter().any(|parameter| parameter.name == key);
            match if is_declared { "" } else { key.as_str() } {
                "command" => {
                    let words = "a list of words, such as [\"python3\", \"mine.py\"], since no shell splits it";
                    must_be(matches!(value, Value::List(_)), key, words)?;
                    shared.command = Some(value.texts(key)?);
                    shared.input.get_or_insert("line".to_owned());
                }
                "input" => shared.input = text()?,
                "function" => shared.function = text()?,
                "answers" => shared.answers = text()?,
                "source_folder" => shared.source_folder = text()?,
                "tune" => ranges = read_ranges(value).map_err(|fault| fault.within("tune"))?,
                _ => parameters.push(Axis {
                    key,
                    is_swept: matches!(value, Value::List(_)),
                    values: value.texts(key)?,
                }),
            }
        }
        (shared.name, shared.group) = (self.name.clone(), label.clone());
        let swept = parameters.iter().filter(|axis| axis.is_swept);
        shared.swept = swept.map(|axis| axis.key.to_owned()).collect();
        let home = home.join(shared.source_folder.as_deref().unwrap_or(""));
        let method = method_of(&shared, registry, &home)?;
        if let Some(label) = &self.label {
            check_label("label", label)?;
        }
        Ok(Axes {
            label,
            parameters,
            ranges,
            shared,
            method,
            home,
            registry,
        })
    }
}

/// The method that a table names or brings in, unless that is a program.
fn method_of(table: &Setting, registry: &Registry, home: &Path) -> Result<Option<Method>, Fault> {
    let (name, is_program) = (&table.name, table.command.is_some());
    let advice = "input is for an outside program, which needs a command";
    require(is_program || table.input.is_none(), "input", advice)?;
    let (key, method) = match (is_program, &table.function, &table.answers) {
        (false, None, None) => {
            let method = registry.find(name).cloned().map(Some);
            return method.map_err(|error| Fault::at("name", error));
        }
        (true, None, None) => ("command", Ok(None)),
        (false, Some(function), None) => {
            ("function", registry.load(name, home, function).map(Some))
        }
        (false, None, Some(file)) => ("answers", Ok(Some(Answers::method(name, home.join(file))))),
        (_, function, _) => {
            let key = function.as_ref().map_or("answers", |_| "function");
            return Err(Fault::at(
                key,
                "give only one of command, function and answers",
            ));
        }
    };
    let advice = format!("{name} is a registered solver; give your {key} another name");
    require(registry.find(name).is_err(), "name", advice)?;
    check_label("name", name)?;
    method.map_err(|reason| Fault::at(key, reason))
}

impl Axes<'_> {
    /// How many settings it has, without making them.
    pub fn len(&self) -> u64 {
        let counts = self.parameters.iter().map(|axis| axis.values.len() as u64);
        counts.fold(1, u64::saturating_mul)
    }

    /// The parameter of this name, if the table sets it.
    pub fn axis(&self, key: &str) -> Option<&Axis<'_>> {
        self.parameters.iter().find(|axis| axis.key == key)
    }

    /// The parameters that its solver declares. An outside program declares none.
    pub fn declared(&self) -> Vec<Parameter> {
        self.method.iter().flat_map(Method::parameters).collect()
    }

    /// Its solver with these parameters, and with the table's first value for each of the others.
    pub fn configure(&self, values: &[(&str, &str)]) -> Result<Configured, ParameterError> {
        let firsts = self
            .parameters
            .iter()
            .map(|axis| (axis.key, axis.values[0].as_str()));
        let kept = firsts.filter(|(key, _)| values.iter().all(|(other, _)| other != key));
        let values = kept.chain(values.iter().copied()).collect_vec();
        let method = match &self.method {
            Some(method) => method,
            None => {
                let command = self.shared.command.as_deref().unwrap_or_default();
                let input = self.shared.input.as_deref().unwrap_or_default();
                &Program::method(&self.shared.name, command, input, &self.home, &values)?
            }
        };
        self.registry.set_up(method, &values)
    }

    /// Every setting; the last parameter varies fastest. Combinations that make no sense are left
    /// out and listed in `warnings`, unless no other is left.
    pub fn settings(
        &self,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(Setting, Configured)>, Fault> {
        let (mut settings, mut first_conflict) = (Vec::new(), None);
        let mut skipped = BTreeMap::<_, Vec<_>>::new();
        let choices = (self.parameters.iter())
            .map(|axis| axis.values.iter().map(|value| (axis.key, value.as_str())));
        for values in choices.multi_cartesian_product() {
            match self.configure(&values) {
                Ok(solver) => settings.push((self.setting(&solver), solver)),
                Err(error) => {
                    let values = BTreeMap::from_iter(values);
                    let fault = self.locate(&error, &values);
                    if !error.is_conflict {
                        return Err(fault);
                    }
                    first_conflict.get_or_insert(fault);
                    let label = self.label_with(|key| values[key]);
                    skipped.entry(error.to_string()).or_default().push(label);
                }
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
    fn locate(&self, error: &ParameterError, values: &BTreeMap<&str, &str>) -> Fault {
        let key = error.key.as_str();
        let place = |axis: &Axis| axis.values.iter().position(|value| value == values[key]);
        let fault = Fault::at(self.axis(key).and_then(place).unwrap_or(0), error).within(key);
        let is_unknown = self.method.is_some() && self.declared().iter().all(|own| own.name != key);
        if is_unknown {
            fault.of_unknown_key()
        } else {
            fault
        }
    }

    /// Its label, followed by the value of each parameter that it sweeps.
    fn label_with<'v>(&self, value_of: impl Fn(&str) -> &'v str) -> String {
        let pair = |key: &String| format!("{key}={}", value_of(key));
        match self.shared.swept.iter().map(pair).join(",").as_str() {
            "" => self.label.to_owned(),
            values => format!("{}[{}]", self.label, values.replace(char::is_control, " ")),
        }
    }

    /// What a manifest says of a solver that this has configured.
    pub fn setting(&self, solver: &Configured) -> Setting {
        let (method, own) = (solver.method(), solver.parameters().iter());
        let defaults = own.clone().filter(|own| own.value == own.default);
        let parameters: BTreeMap<_, _> = own
            .map(|own| (own.name.to_owned(), own.value.clone()))
            .collect();
        Setting {
            label: self.label_with(|key| &parameters[key]),
            revision: method.revision(),
            may_resume: method.description.may_resume,
            family: method.family().to_owned(),
            origin: method.origin(),
            vouched: method.description.is_vouched,
            counts_evaluations: solver.counts_evaluations(),
            control: method.control().map(str::to_owned),
            defaults: defaults.map(|own| own.name.to_owned()).collect(),
            parameters,
            packages: method.description.packages.clone(),
            ..self.shared.clone()
        }
    }
}

/// Reads `tune`: two numbers are the ends of a range, and any other list gives the options.
fn read_ranges(table: &Value) -> Result<Vec<(String, Domain)>, Fault> {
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
        let empty = format!(
            "the domain of {key} is empty; give [LOW, HIGH] with LOW below HIGH, or a list of options"
        );
        require(!value.items().is_empty(), key, &empty)?;
        let domain = match value.items() {
            &[Value::Whole(low @ 0..), Value::Whole(high)] if low < high => {
                Domain::Whole(low as usize..=high as usize)
            }
            [low, high] if let (Some(low), Some(high)) = (number(low), number(high)) => {
                require(low < high && (high - low).is_finite(), key, empty)?;
                Domain::Real(low..=high)
            }
            _ => Domain::Options(value.texts(key)?),
        };
        Ok((key.clone(), domain))
    };
    pairs.iter().map(domain).collect()
}

fn check_label(key: &str, label: &str) -> Result<(), Fault> {
    let advice = format!(
        "a spreadsheet would take the label {label:?} for a formula; begin it with a letter"
    );
    require(!label.starts_with(['=', '+', '-', '@']), key, advice)?;
    let is_plain = (1..=MAX_LABEL).contains(&label.chars().count())
        && label.trim() == label
        && !label.contains(char::is_control);
    let advice = format!(
        "a label must be 1 to {MAX_LABEL} characters on one line, with no space at either end"
    );
    require(is_plain, key, advice)
}
