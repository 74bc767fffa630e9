//! The arguments of every command that reads puzzles.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::formats::{Alphabet, Input, Layout, ReadOptions};
use crate::puzzle::{BoxShape, Kind};

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// Files, folders or typed puzzles; - or nothing for standard input
    #[arg(value_name = "INPUT")]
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
        if self.inputs.is_empty() {
            return vec![Input::Stdin];
        }
        let mut inputs: Vec<_> = self.inputs.iter().map(Input::from_argument).collect();
        if inputs.len() > 1 {
            for (input, place) in inputs.iter_mut().zip(1..) {
                if let Input::Text { name, .. } = input {
                    *name = format!("{name} {place}");
                }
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

impl clap::ValueEnum for Layout {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Line, Self::Grid, Self::Order]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Line => ("line", "The cells in reading order, on one line"),
            Self::Grid => ("grid", "A row on each line, with the boxes drawn"),
            Self::Order => (
                "order",
                "The literature's order format: the box side, a 1, then rows with -1 for a blank",
            ),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

/// Parses `--kind`, and lists the kinds in the help.
pub(super) fn kinds() -> impl TypedValueParser<Value = Kind> {
    let value = |kind: &Kind| PossibleValue::new(kind.name()).aliases(&kind.names()[1..]);
    PossibleValuesParser::new(Kind::ALL.iter().map(value)).try_map(|name| name.parse::<Kind>())
}

/// The arguments, with a space before any puzzle whose first cell is a `-`, which
/// would otherwise be taken for a flag.
pub(super) fn guarded(
    arguments: impl IntoIterator<Item = OsString>,
) -> impl Iterator<Item = OsString> {
    arguments
        .into_iter()
        .map(|argument| match argument.to_str() {
            Some(text)
                if text.starts_with('-')
                    && !text.contains('=')
                    && matches!(Input::from_argument(text), Input::Text { .. }) =>
            {
                format!(" {text}").into()
            }
            _ => argument,
        })
}
