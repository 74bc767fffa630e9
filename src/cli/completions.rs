//! `completions`: tab completion for a shell.

use clap::builder::PossibleValuesParser;

use super::{Status, print};
use crate::solvers::{Method, Registry};

/// Print a script that completes commands, flags and solver names
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(sudoku-bench completions bash)")]
pub(super) struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub(super) fn run(
    args: Args,
    mut command: clap::Command,
    registry: &Registry,
) -> anyhow::Result<Status> {
    let names = PossibleValuesParser::new(registry.methods().iter().map(Method::name));
    for (subcommand, argument) in [
        ("solve", "solver"),
        ("irace", "solver"),
        ("solvers", "name"),
    ] {
        let offer = |arg: clap::Arg| match arg.get_id() == argument {
            true => arg.value_parser(names.clone()),
            false => arg,
        };
        command = command.mut_subcommand(subcommand, |subcommand| subcommand.mut_args(offer));
    }
    let (name, mut script) = (env!("CARGO_PKG_NAME"), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    print(script)?;
    Ok(Status::Done)
}
