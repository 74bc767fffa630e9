//! The published studies that are compiled in. Each is an ordinary experiment file.

use std::path::PathBuf;

use super::fault::ExperimentError;
use super::specification::Specification;
use crate::formats::{Input, ReadOptions};
use crate::search::nearest;

/// An experiment that repeats a published study, and needs no file to run.
#[derive(Clone, Copy, Debug)]
pub struct Reproduction {
    name: &'static str,
    toml: &'static str,
    /// The name and text of its puzzle file, unless it generates its puzzles.
    puzzles: Option<(&'static str, &'static str)>,
}

/// The study in `experiments/studies/NAME.toml`, with its puzzles from `NAME.csv` if it has one.
macro_rules! study {
    ($name:literal) => {
        Reproduction {
            name: $name,
            toml: include_str!(concat!("../../experiments/studies/", $name, ".toml")),
            puzzles: None,
        }
    };
    ($name:literal, csv) => {
        Reproduction {
            puzzles: Some((
                concat!($name, ".csv"),
                include_str!(concat!("../../experiments/studies/", $name, ".csv")),
            )),
            ..study!($name)
        }
    };
}

impl Reproduction {
    /// Perez and Marwala's comparison, from which the bench grew.
    pub const DEFAULT: Self = Self {
        name: "perez-marwala-2008",
        toml: include_str!("../../experiments/reproduce.toml"),
        puzzles: Some((
            "easy-34.txt",
            include_str!("../../experiments/puzzles/easy-34.txt"),
        )),
    };

    /// Every study: the default, and then the others by date.
    pub const ALL: &[Self] = &[
        Self::DEFAULT,
        study!("moraglio-2006"),
        study!("geem-2007", csv),
        study!("lewis-2007"),
        study!("pacurib-2009", csv),
        study!("sato-inoue-2010", csv),
        study!("maire-prissette-2012", csv),
    ];

    /// The study with this name.
    pub fn named(name: &str) -> Result<Self, ExperimentError> {
        let names: Vec<_> = Self::ALL.iter().map(Self::name).collect();
        let unknown = || {
            ExperimentError::at(
                name,
                format!("no study has this name; {}", nearest(name, &names)),
            )
        };
        let found = Self::ALL.iter().find(|study| study.name == name);
        found.copied().ok_or_else(unknown)
    }

    /// Its authors and year, such as `lewis-2007`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its experiment, whose name is that of its results folder.
    pub fn specification(&self) -> Specification {
        let is_default = self.name == Self::DEFAULT.name;
        let file =
            PathBuf::from(if is_default { "reproduce" } else { self.name }).with_extension("toml");
        let read = Specification::from_toml(self.toml, &file);
        let mut specification = read.expect("a test reads every study");
        if let Some((name, text)) = self.puzzles {
            let (name, text) = (name.to_owned(), text.to_owned());
            specification.replace_puzzles(vec![Input::Text { name, text }], ReadOptions::default());
        }
        specification
    }

    /// Its experiment with whichever of these are given in place of its own. Other puzzles also
    /// take the place of those that it generates.
    pub fn with(
        &self,
        seed: Option<u64>,
        trials: Option<u32>,
        puzzles: Option<(Vec<Input>, ReadOptions)>,
    ) -> Specification {
        let mut specification = self.specification();
        specification.seed = seed.or(specification.seed);
        specification.trials = trials.or(specification.trials);
        if let Some((inputs, options)) = puzzles {
            specification.replace_puzzles(inputs, options);
            specification.generate.clear();
        }
        specification
    }
}
