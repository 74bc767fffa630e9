//! A scratch folder in which to run experiments, and ways to read what they store.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{Ran, bench};

pub const EASY: &str = include_str!("../../experiments/puzzles/easy-34.txt");

/// A row of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

pub struct Lab(tempfile::TempDir);

impl Lab {
    /// With three easy puzzles in `p.txt` and this experiment in `e.toml`.
    pub fn new(experiment: &str) -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("p.txt", &EASY[..3 * 82]);
        lab.write("e.toml", experiment);
        lab
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(Path::new(&self.path(name)).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        Path::new(&self.path(name)).exists()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "no {from:?} in {name}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// Cuts a file's last row short, as a crash would.
    pub fn tear(&self, name: &str) {
        let text = self.read(name);
        self.write(name, &text[..text.len() - 3]);
    }

    /// The words of a command, with `@name` for a path in the lab.
    pub fn arguments(&self, command: &str) -> Vec<String> {
        let word = |word: &str| {
            word.strip_prefix('@')
                .map_or(word.to_owned(), |name| self.path(name))
        };
        command.split_whitespace().map(word).collect()
    }

    pub fn command(&self, command: &str) -> Ran {
        bench(
            &self
                .arguments(command)
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
            "",
        )
    }

    /// Runs `e.toml` into `out`, which may be followed by flags, with no report.
    pub fn run(&self, out: &str) -> Ran {
        self.command(&format!("run @e.toml --no-report --out @{out}"))
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name))
            .unwrap()
            .into_deserialize()
            .map(Result::unwrap)
            .collect()
    }

    /// Every row of a folder's logs in order, less the time columns.
    pub fn timeless(&self, out: &str) -> Vec<Row> {
        let files = ["trials", "traces", "samples"].map(|log| format!("{out}/{log}.csv"));
        let mut rows: Vec<_> = files
            .iter()
            .filter(|file| self.has(file))
            .flat_map(|file| self.rows(file))
            .collect();
        rows.iter_mut()
            .for_each(|row| row.retain(|column, _| !column.ends_with("seconds")));
        assert!(!rows.is_empty());
        rows
    }
}
