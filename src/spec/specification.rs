//! An experiment as its author describes it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::design::{Cost, Design, Setting};
use super::fault::{ExperimentError, Fault, line_of, require};
use super::generated::Generate;
use super::study::{Claim, Published, Study};
use super::sweep::{Axes, Sweep};
use super::toml_reader;
use crate::budget::Budget;
use crate::formats::{Input, NamedPuzzle, ReadOptions};
use crate::harness::Registry;
use crate::puzzle::Kind;
use crate::search::Logging;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// The keys of an experiment file. Nothing is checked until it becomes an
/// [`Experiment`](crate::experiment::Experiment).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Specification {
    /// The report's heading. It defaults to the file's name.
    pub title: Option<String>,
    /// The seed from which every trial's seed follows. It defaults to 1.
    pub seed: Option<u64>,
    /// The trials of each setting on each puzzle. It defaults to 20.
    pub trials: Option<u32>,
    /// Where puzzle files are looked for and programs start. It defaults to the file's folder.
    pub folder: Option<PathBuf>,
    /// Files or folders of puzzles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub puzzles: Vec<String>,
    /// The `puzzles.csv` of a results folder, whose puzzles keep their names. Its path starts
    /// from the experiment's file, whatever `folder` is.
    pub stored_puzzles: Option<PathBuf>,
    /// How many of the files' puzzles to use, drawn by the seed. A larger sample holds a smaller.
    pub sample: Option<NonZeroU64>,
    /// The shape of their boxes, such as `3x2`.
    #[serde(rename = "box")]
    pub box_shape: Option<String>,
    /// The characters that stand for their digits, such as `0-F`.
    pub alphabet: Option<String>,
    /// Their kind, where a file does not say.
    pub kind: Option<Kind>,
    /// What to rank by. It defaults to evaluations where those are fair to every setting.
    pub rank_by: Option<Cost>,
    /// The label of a setting with which every other is compared.
    pub baseline: Option<String>,
    /// A column or key of the puzzle files, or `folder`, `batch`, `givens` or `side`.
    pub group_by: Option<String>,
    /// Whether to set the results beside Perez and Marwala's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub paper: bool,
    /// What a reader of the report should know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The limits of each trial.
    pub budget: Budget,
    /// What to record of each trial besides its end.
    pub log: Logging,
    /// Puzzles to be made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub generate: Vec<Generate>,
    /// The solvers and their parameters.
    #[serde(rename = "solver")]
    pub solvers: Vec<Sweep>,
    /// Figures that others have reported.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub published: Vec<Published>,
    /// Statements for the report to judge.
    #[serde(rename = "claim", skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,

    /// The path and text of its file, from which a fault gets its line.
    #[serde(skip)]
    file: Option<(PathBuf, String)>,
    #[serde(skip)]
    pub(crate) inputs: Option<(Vec<Input>, ReadOptions)>,
    #[serde(skip)]
    pub(crate) added: Vec<NamedPuzzle>,
}

impl Specification {
    /// Reads an experiment file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ExperimentError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let read =
            File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        let length = read.map_err(|source| ExperimentError::Unreadable {
            path: path.to_owned(),
            source,
        })?;
        let refuse = |byte, message| ExperimentError::at(line_of(path, &bytes, byte), message);
        if length as u64 > MAX_FILE_BYTES {
            let message = "the file is over 1 MiB, the limit for an experiment; keep puzzles in files of their own";
            return Err(refuse(length, message));
        }
        let advice = "this is not UTF-8 text, which TOML requires; save the file as UTF-8";
        let text = str::from_utf8(&bytes).map_err(|error| refuse(error.valid_up_to(), advice))?;
        Self::from_toml(text, path)
    }

    /// Reads the text of an experiment file as if it lay at `path`.
    pub fn from_toml(text: &str, path: &Path) -> Result<Self, ExperimentError> {
        let text = text.trim_start_matches('\u{feff}');
        Ok(Self {
            file: Some((path.to_owned(), text.to_owned())),
            ..toml_reader::read(text, Some(path))?
        })
    }

    /// Reads keys that a program has put into TOML. A fault names its key, since there is no file.
    pub fn from_keys(toml: &str) -> Result<Self, ExperimentError> {
        toml_reader::read(toml, None)
    }

    /// Its notes, published figures and claims.
    pub(crate) fn study(&self) -> Study {
        Study {
            notes: self.notes.clone(),
            published: self.published.clone(),
            claims: self.claims.clone(),
        }
    }

    /// Its `[[solver]]` tables, of which it must have one.
    pub(crate) fn sweeps<'a>(&'a self, registry: &'a Registry) -> Result<Vec<Axes<'a>>, Fault> {
        let advice = "there is no solver; add a [[solver]] table with a name";
        require(!self.solvers.is_empty(), "solver", advice)?;
        let read = |sweep: &'a Sweep| sweep.read(registry, &self.home());
        Fault::in_each("solver", &self.solvers, read)
    }

    /// How its puzzle files are to be read.
    pub(crate) fn read_options(&self) -> Result<ReadOptions, Fault> {
        let (_, mut options) = self.inputs.clone().unwrap_or_default();
        let box_shape = self.box_shape.as_deref().map(str::parse).transpose();
        let box_shape = box_shape.map_err(|error| Fault::at("box", error))?;
        let alphabet = self.alphabet.as_deref().map(str::parse).transpose();
        let alphabet = alphabet.map_err(|error| Fault::at("alphabet", error))?;
        options.box_shape = options.box_shape.or(box_shape);
        options.alphabet = options.alphabet.or(alphabet);
        options.kind = options.kind.or(self.kind);
        Ok(options)
    }

    /// Adds puzzles that are in memory, after those of its files. A name that is taken gets a number.
    pub fn add_puzzles(&mut self, puzzles: impl IntoIterator<Item = NamedPuzzle>) {
        self.added.extend(puzzles);
    }

    /// Makes the folder of `path`, and checks that [`Specification::write`] could write there without
    /// replacing anything but another experiment. That is worth knowing before a long tuning.
    pub(crate) fn prepare_to_write(&self, path: &Path) -> io::Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let own = self.file.as_ref().and_then(|(own, _)| real(own));
        let is_taken = |there| Some(&there) == own.as_ref() || Self::read(there).is_err();
        if real(path).is_some_and(is_taken) {
            let advice = "that would replace the experiment itself, or something that is no experiment; name a new file";
            return Err(cannot_write(path)(io::Error::other(advice)));
        }
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let tried = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        tried.map(drop).map_err(cannot_write(path))
    }

    /// Writes it as an experiment file, whose paths still lead to the same files from there.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        self.prepare_to_write(path)?;
        let there = path.parent().unwrap_or(path);
        let folder = path_from(there, &self.home())?;
        let stored = self.stored_puzzles_path();
        let mut keys = self.solvers.iter().flat_map(|solver| &solver.keys);
        let has_files = keys.any(|(key, _)| matches!(&**key, "command" | "function" | "answers"));
        let has_paths = has_files || !self.puzzles.is_empty();
        let moved = Self {
            folder: Some(folder).filter(|folder| has_paths && folder != Path::new("")),
            stored_puzzles: stored.map(|file| path_from(there, &file)).transpose()?,
            ..self.clone()
        };
        fs::write(path, moved.to_toml()?).map_err(cannot_write(path))
    }

    pub(crate) fn to_toml(&self) -> io::Result<String> {
        toml::to_string(self).map_err(io::Error::other)
    }

    /// Reads these inputs in place of the files under `puzzles`. The options that are set take
    /// the place of `box`, `alphabet` and `kind`.
    pub fn replace_puzzles(&mut self, inputs: Vec<Input>, options: ReadOptions) {
        self.inputs = Some((inputs, options));
    }

    /// Its file's name without the ending, or `experiment`.
    pub fn name(&self) -> String {
        let stem = self.file.as_ref().and_then(|(path, _)| path.file_stem());
        stem.map_or("experiment".into(), |stem| stem.to_string_lossy())
            .into_owned()
    }

    fn beside(&self) -> &Path {
        let beside = self.file.as_ref().and_then(|(path, _)| path.parent());
        beside.unwrap_or(Path::new(""))
    }

    /// Where its paths start from.
    pub(crate) fn home(&self) -> PathBuf {
        let mut home = self.beside().to_owned();
        home.extend(&self.folder);
        home
    }

    pub(crate) fn stored_puzzles_path(&self) -> Option<PathBuf> {
        Some(self.beside().join(self.stored_puzzles.as_ref()?))
    }

    pub(crate) fn locate(&self, fault: Fault) -> ExperimentError {
        let file = self.file.as_ref();
        fault.locate(file.map(|(path, text)| (&**path, &**text)))
    }
}

/// The way from one folder to a path, which survives moving both and names as little as it can.
pub(crate) fn path_from(folder: &Path, target: &Path) -> io::Result<PathBuf> {
    let real = |path: &Path| Path::new(".").join(path).canonicalize();
    let (folder, target) = (real(folder)?, real(target)?);
    Ok(pathdiff::diff_paths(&target, folder).unwrap_or(target))
}

impl Design {
    /// The experiment that gives the same trials, on the puzzles of a results folder.
    pub fn specification(&self, stored_puzzles: &str) -> Specification {
        Specification {
            title: Some(self.title.clone()),
            seed: Some(self.seed),
            trials: Some(self.trials),
            stored_puzzles: Some(stored_puzzles.into()),
            rank_by: self.rank_by_is_given.then_some(self.rank_by),
            baseline: self.baseline.clone(),
            group_by: self.group_by.clone(),
            paper: self.paper,
            notes: self.study.notes.clone(),
            budget: self.budget,
            log: self.log,
            solvers: self.settings.iter().map(Setting::table).collect(),
            published: self.study.published.clone(),
            claims: self.study.claims.clone(),
            ..Specification::default()
        }
    }
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        io::Error::new(
            error.kind(),
            format!("cannot write {}: {error}", path.display()),
        )
    }
}
