//! The commands that read a results folder. None of them starts an outside program.

mod claims;
mod compare;
mod export;
mod plot;
mod replay;
pub(super) mod report;
mod screen;
mod table;

use super::Status;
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
