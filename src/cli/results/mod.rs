//! The commands that read a results folder. None of them starts an outside program.

mod claims;
mod compare;
mod export;
mod plot;
mod replay;
pub(super) mod report;
mod table;

use std::env;

use super::Status;
use crate::report::Screen;
use crate::solvers::Registry;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Report(report::Args),
    Compare(compare::Args),
    Claims(claims::Args),
    Plot(plot::Args),
    Table(table::Args),
    Replay(replay::Args),
    Export(export::Args),
}

pub(super) fn run(command: Command, registry: &Registry) -> anyhow::Result<Status> {
    match command {
        Command::Report(args) => report::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Claims(args) => claims::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Table(args) => table::run(args),
        Command::Replay(args) => replay::run(args, registry),
        Command::Export(args) => export::run(args),
    }
}

/// The terminal on which tables are printed.
fn screen() -> Screen {
    let asked = env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let measured = || terminal_size::terminal_size().map(|(width, _)| width.0.into());
    let width = asked.filter(|&width| width > 0).or_else(measured);
    width.map_or(Screen::USUAL, |width| Screen { width })
}
