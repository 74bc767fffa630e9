//! `solvers`: the methods and their parameters.

use super::{Status, print};
use crate::solvers::{Method, Registry};

/// List the methods, with their parameters and defaults
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sudoku-bench solvers hgasa")]
pub(super) struct Args {
    /// Explain the parameters of this method
    name: Option<String>,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let text = match args.name {
        Some(name) => explain(registry.find(&name)?),
        None => list(registry),
    };
    print(text)?;
    Ok(Status::Done)
}

fn list(registry: &Registry) -> String {
    let width = registry
        .methods()
        .iter()
        .map(|method| method.name().len())
        .max()
        .unwrap_or(0)
        + 2;
    let indent = " ".repeat(width + 2);
    let entry = |method: &Method| {
        let defaults: Vec<_> = method
            .parameters()
            .iter()
            .map(|parameter| format!("{}={}", parameter.name, parameter.value))
            .collect();
        let wrapping = textwrap::Options::new(100)
            .initial_indent(&indent)
            .subsequent_indent(&indent);
        format!(
            "{:width$}{}\n{}\n",
            method.name(),
            method.about(),
            textwrap::fill(&defaults.join(" "), wrapping)
        )
    };
    registry.methods().iter().map(entry).collect::<String>()
        + "\n`sudoku-bench solvers NAME` explains a method's parameters.\n"
}

fn explain(method: &Method) -> String {
    let parameters = method.parameters().into_iter();
    let parameters = parameters.map(|parameter| {
        let tuned = parameter
            .tuned
            .map(|domain| format!("      `tune` tries {domain}\n"));
        format!(
            "  {} = {} ({})\n      {}\n{}",
            parameter.name,
            parameter.value,
            parameter.range,
            parameter.help,
            tuned.unwrap_or_default()
        )
    });
    format!(
        "{} (revision {})\n{}\n\n{}",
        method.name(),
        method.revision(),
        method.about(),
        parameters.collect::<String>()
    )
}
