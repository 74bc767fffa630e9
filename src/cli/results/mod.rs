//! The commands that read a results folder. None of them starts an outside program.

mod export;
pub(super) mod report;
mod screen;

use super::Status;
use crate::solvers::Registry;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Report(report::Args),
    Export(export::Args),
}

pub(super) fn run(command: Command, _registry: &Registry) -> anyhow::Result<Status> {
    match command {
        Command::Report(args) => report::run(args),
        Command::Export(args) => export::run(args),
    }
}
