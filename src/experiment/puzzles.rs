//! The puzzles of an experiment: those in its files, then those that it makes.

use std::collections::HashSet;

use itertools::Itertools;

use crate::formats::{self, Input, NamedPuzzle, ReadOptions};
use crate::results::stored_puzzles;
use crate::rng::Rng;
use crate::spec::{Batch, Fault, MAX_GENERATED, Specification, require};

/// A warning names no more puzzles than this.
const MAX_NAMED: usize = 5;

pub(super) struct Puzzles {
    pub named: Vec<NamedPuzzle>,
    /// The inputs, as the manifest names them.
    pub sources: Vec<String>,
    pub options: ReadOptions,
    /// Those of each `[[generate]]` table.
    pub batches: Vec<Vec<Batch>>,
    pub warnings: Vec<String>,
}

/// Appends puzzles, each under a name that no other has.
fn append_renaming(named: &mut Vec<NamedPuzzle>, added: Vec<NamedPuzzle>) {
    let others = named.iter().filter(|_| !added.is_empty());
    let mut taken: HashSet<_> = others.map(|named| named.name.clone()).collect();
    for mut puzzle in added {
        puzzle.name = puzzle.name.replace(char::is_control, " ");
        while puzzle.name.trim().is_empty() || !taken.insert(puzzle.name.clone()) {
            puzzle.name += &format!("#{}", named.len() + 1);
        }
        named.push(puzzle);
    }
}

/// Keeps `size` of the puzzles, in their order.
fn sample(named: &mut Vec<NamedPuzzle>, size: usize, seed: u64) -> Result<(), Fault> {
    let mut ranks = (0..named.len()).collect_vec();
    let message = format!(
        "the sample is {size}, and the files hold only {} puzzles",
        ranks.len()
    );
    require(size <= ranks.len(), "sample", message)?;
    Rng::new(seed).shuffle(&mut ranks);
    let mut ranks = ranks.into_iter();
    named.retain(|_| ranks.next() < Some(size));
    Ok(())
}

impl Puzzles {
    /// Reads the files, and plans the batches without making them.
    pub fn read(given: &Specification, seed: u64) -> Result<Self, Fault> {
        let mut made = 0;
        let batches = Fault::in_each("generate", &given.generate, |table| {
            let batches = table.batches(seed)?;
            made += batches.iter().map(|batch| batch.pool).sum::<u64>();
            let advice = format!(
                "more than {MAX_GENERATED} puzzles would be generated; lower count or pool"
            );
            require(made <= MAX_GENERATED, "count", advice).map(|()| batches)
        })?;
        let (options, home) = (given.read_options()?, given.home());
        let in_home = |file: &String| (Input::Path(home.join(file)), file.clone());
        let (inputs, sources): (Vec<_>, _) = match &given.inputs {
            Some((inputs, _)) => (inputs.clone(), inputs.iter().map(Input::name).collect()),
            None => given.puzzles.iter().map(in_home).unzip(),
        };
        let (mut named, mut warnings) = Default::default();
        if !inputs.is_empty() {
            let loaded = formats::load_with_notes(&inputs, &options);
            (named, warnings) = loaded.map_err(|error| Fault::at("puzzles", error))?;
        }
        if let Some(file) = given.stored_puzzles_path() {
            let stored =
                stored_puzzles(&file).map_err(|error| Fault::at("stored_puzzles", error))?;
            append_renaming(&mut named, stored);
        }
        append_renaming(&mut named, given.added.clone());
        let advice = "there are no puzzles; add puzzles = [\"FILE\"] or a [[generate]] table";
        require(!named.is_empty() || !batches.is_empty(), "puzzles", advice)?;
        if let Some(size) = given.sample {
            sample(&mut named, size.get() as usize, seed)?;
        }
        Ok(Self {
            named,
            sources,
            options,
            batches,
            warnings,
        })
    }

    /// How many there will be once the batches are made.
    pub fn count(&self) -> u64 {
        let generated = self.batches.iter().flatten().map(|batch| batch.count);
        self.named.len() as u64 + generated.sum::<u64>()
    }

    /// Makes the batches. Where a puzzle came from is kept only if the report groups by that.
    pub fn complete(&mut self, group_by: Option<&str>) -> Result<(), Fault> {
        let keep = |named: &mut NamedPuzzle, key: &str, value: Option<String>| {
            if group_by == Some(key) && named.attributes.iter().all(|(other, _)| other != key) {
                named
                    .attributes
                    .extend(value.map(|value| (key.to_owned(), value)));
            }
        };
        for named in &mut self.named {
            keep(named, "folder", named.folder.clone());
        }
        let taken = self.named.iter().filter(|_| !self.batches.is_empty());
        let mut names: HashSet<_> = taken.map(|named| named.name.clone()).collect();
        let mut make = |batch: &Batch| {
            let (stem, puzzles) = batch.puzzles().map_err(Fault::new)?;
            for mut named in puzzles {
                if !names.insert(named.name.clone()) {
                    let clash = format!("there is already a puzzle {}", named.name);
                    return Err(Fault::new(clash + "; give this table another seed"));
                }
                keep(&mut named, "batch", Some(stem.clone()));
                self.named.push(named);
            }
            Ok(())
        };
        Fault::in_each("generate", &self.batches, |table| {
            table.iter().try_for_each(&mut make)
        })?;
        self.warnings.extend(self.warn_of_full_grids());
        Ok(())
    }

    fn warn_of_full_grids(&self) -> Option<String> {
        let is_full = |named: &&NamedPuzzle| !named.puzzle.givens().cells().contains(&0);
        let mut names = self.named.iter().filter(is_full).map(|named| &named.name);
        let mut listed = names.by_ref().take(MAX_NAMED).join(", ");
        if let more @ 1.. = names.count() {
            listed += &format!(" and {more} more");
        }
        let reason = "every cell is given, so every solver succeeds at once";
        (!listed.is_empty()).then(|| format!("there is nothing to solve in {listed}: {reason}"))
    }
}
