//! The arguments of every command that reads puzzles.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::formats::{Alphabet, Input, ReadOptions};
use crate::puzzle::{BoxShape, Kind};

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Files, folders or typed puzzles; - or nothing for standard input
    #[arg(value_name = "INPUT", default_value = "-", hide_default_value = true)]
    inputs: Vec<OsString>,

    #[command(flatten)]
    notation: NotationArgs,
}

#[derive(clap::Args)]
pub(super) struct NotationArgs {
    /// Rows and columns of a box, such as 3x2 [default: as drawn, or the squarest]
    #[arg(long = "box", value_name = "RxC")]
    box_shape: Option<BoxShape>,

    /// The characters that stand for the digits, such as 0-F, 1-9A-G or A-P [default: inferred]
    #[arg(long, value_name = "CHARACTERS")]
    alphabet: Option<Alphabet>,

    /// The kind of each puzzle that does not state its own [default: sudoku]
    #[arg(long, value_parser = kinds())]
    kind: Option<Kind>,
}

impl InputArgs {
    pub fn inputs(&self) -> Vec<Input> {
        let mut inputs: Vec<_> = self.inputs.iter().map(Input::from_argument).collect();
        for (input, place) in inputs.iter_mut().zip(1..) {
            if let (Input::Text { name, .. }, 2..) = (input, self.inputs.len()) {
                *name = format!("{name} {place}");
            }
        }
        inputs
    }

    pub fn options(&self) -> ReadOptions {
        self.notation.options()
    }
}

impl NotationArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            box_shape: self.box_shape,
            alphabet: self.alphabet.clone(),
            kind: self.kind,
        }
    }
}

/// Parses `--kind`, and lists the kinds in the help.
pub(super) fn kinds() -> impl TypedValueParser<Value = Kind> {
    let value = |kind: &Kind| PossibleValue::new(kind.name()).aliases(&kind.names()[1..]);
    PossibleValuesParser::new(Kind::ALL.iter().map(value)).try_map(|name| name.parse::<Kind>())
}

/// The arguments, with a space before any puzzle whose first cell is a `-`, which
/// would otherwise be taken for a flag.
pub(super) fn guarded(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let is_puzzle = |text: &str| matches!(Input::from_argument(text), Input::Text { .. });
    let guard = |argument: OsString| match argument.to_str() {
        Some(text) if text.starts_with('-') && !text.contains('=') && is_puzzle(text) => {
            format!(" {text}").into()
        }
        _ => argument,
    };
    arguments.into_iter().map(guard).collect()
}
