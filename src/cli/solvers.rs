//! `solvers`: the methods and their parameters.

use itertools::Itertools;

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
    let lengths = registry.methods().iter().map(|method| method.name().len());
    let width = lengths.max().unwrap_or(0) + 2;
    let (indent, mut text) = (" ".repeat(width + 2), String::new());
    let wrapping = textwrap::Options::new(100)
        .initial_indent(&indent)
        .subsequent_indent(&indent);
    for method in registry.methods() {
        let (name, about, parameters) = (method.name(), method.about(), method.parameters());
        let mut defaults = parameters
            .iter()
            .map(|own| format!("{}={}", own.name, own.value));
        let defaults = textwrap::fill(&defaults.join(" "), &wrapping);
        text += &format!("{name:width$}{about}\n{defaults}\n");
    }
    text + "\n`sudoku-bench solvers NAME` explains a method's parameters.\n"
}

fn explain(method: &Method) -> String {
    let (name, revision, about) = (method.name(), method.revision(), method.about());
    let mut text = format!("{name} (revision {revision})\n{about}\n\n");
    for own in method.parameters() {
        text += &format!("  {} = {} ({})\n", own.name, own.value, own.range);
        text += &format!("      {}\n", own.help);
        if let Some(domain) = own.tuned {
            text += &format!("      `tune` tries {domain}\n");
        }
    }
    text
}
