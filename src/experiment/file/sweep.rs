//! A `[[solver]]` table, and the settings that its lists expand into.

use super::fields::{Fault, Field, Table};
use crate::results::Setting;
use crate::solvers::{ConfigureError, Configured, Registry};

const MAX_LABEL: usize = 80;

pub(super) struct Sweep<'a> {
    pub table: Table<'a>,
    name: Field<'a>,
    label: &'a str,
    /// Each parameter that is set, with its one or more values.
    axes: Vec<(Field<'a>, Vec<Field<'a>>)>,
}

impl<'a> Sweep<'a> {
    pub fn read(table: Table<'a>) -> Result<Self, Fault> {
        let name = table
            .get("name")
            .ok_or_else(|| table.fault("this [[solver]] needs a name, such as name = \"sa\""))?;
        let label = table.read("label", label)?.unwrap_or(name.text()?);
        let parameters = table
            .fields()
            .filter(|field| !["name", "label"].contains(&field.key));
        let axes = parameters
            .map(|field| Ok((field, field.items()?)))
            .collect::<Result<_, Fault>>()?;
        Ok(Self {
            table,
            name,
            label,
            axes,
        })
    }

    /// How many settings it has, without making them.
    pub fn len(&self) -> u64 {
        self.axes.iter().fold(1, |count, (_, values)| {
            count.saturating_mul(values.len() as u64)
        })
    }

    /// Setting number `index`. The last parameter varies fastest.
    pub fn setting(
        &self,
        mut index: usize,
        registry: &Registry,
    ) -> Result<(Setting, Configured), Fault> {
        let mut chosen = Vec::new();
        for (_, values) in self.axes.iter().rev() {
            let value = values[index % values.len()];
            chosen.insert(0, (value, value.setting()?));
            index /= values.len();
        }
        let pairs: Vec<_> = chosen
            .iter()
            .map(|(field, text)| (field.key, text.as_str()))
            .collect();
        let solver = registry
            .configure(self.name.text()?, &pairs)
            .map_err(|error| {
                let culprit = match &error {
                    ConfigureError::Parameter(bad) => chosen
                        .iter()
                        .map(|&(field, _)| field)
                        .find(|field| field.key == bad.key),
                    ConfigureError::UnknownSolver { .. } => None,
                };
                culprit.unwrap_or(self.name).fault(error)
            })?;
        Ok((self.describe(&solver), solver))
    }

    fn describe(&self, solver: &Configured) -> Setting {
        let parameters: std::collections::BTreeMap<_, _> = solver
            .parameters()
            .iter()
            .map(|parameter| (parameter.name.to_owned(), parameter.value.clone()))
            .collect();
        let lists = self.axes.iter().filter(|(field, _)| field.is_list());
        let swept: Vec<_> = lists.map(|(field, _)| field.key.to_owned()).collect();
        let values: Vec<_> = swept
            .iter()
            .map(|key| format!("{key}={}", parameters[key]))
            .collect();
        let method = solver.method();
        Setting {
            label: if swept.is_empty() {
                self.label.to_owned()
            } else {
                format!("{}[{}]", self.label, values.join(","))
            },
            group: self.label.to_owned(),
            swept,
            name: method.name().to_owned(),
            revision: method.revision(),
            family: method.family().to_owned(),
            counts_evaluations: solver.counts_evaluations(),
            parameters,
        }
    }
}

fn label(field: Field<'_>) -> Result<&str, Fault> {
    let label = field.text()?;
    if label.starts_with(['=', '+', '-', '@']) {
        Err(field.fault(format!(
            "a spreadsheet would take the label {label:?} for a formula; begin it with a letter"
        )))
    } else if label.is_empty()
        || label.trim() != label
        || label.contains(char::is_control)
        || label.chars().count() > MAX_LABEL
    {
        Err(field.fault(format!(
            "a label must be 1 to {MAX_LABEL} characters on one line, with no space at either end"
        )))
    } else {
        Ok(label)
    }
}
