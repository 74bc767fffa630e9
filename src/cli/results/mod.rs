//! The commands that read a results folder. None of them starts an outside program.

mod claims;
mod compare;
mod export;
pub(super) mod report;
mod screen;

use super::Status;
use crate::solvers::Registry;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Report(report::Args),
    Compare(compare::Args),
    Claims(claims::Args),
    Export(export::Args),
}

pub(super) fn run(command: Command, _registry: &Registry) -> anyhow::Result<Status> {
    match command {
        Command::Report(args) => report::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Claims(args) => claims::run(args),
        Command::Export(args) => export::run(args),
    }
}
