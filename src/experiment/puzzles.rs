//! The puzzles of an experiment: those in its files, then those that it makes.

use std::collections::HashSet;

use crate::formats::{self, Input, NamedPuzzle, ReadOptions};
use crate::results::stored_puzzles;
use crate::rng::Rng;
use crate::spec::Batch;
use crate::spec::Fault;
use crate::spec::MAX_GENERATED;
use crate::spec::Specification;

/// A warning names no more puzzles than this.
const MAX_NAMED: usize = 5;

pub(super) struct Puzzles {
    pub named: Vec<NamedPuzzle>,
    /// The inputs, as the manifest names them.
    pub sources: Vec<String>,
    pub options: ReadOptions,
    /// Each with the number of its `[[generate]]` table.
    pub batches: Vec<(usize, Batch)>,
    pub warnings: Vec<String>,
}

impl Specification {
    pub(crate) fn read_options(&self) -> Result<ReadOptions, Fault> {
        let given = self
            .inputs
            .as_ref()
            .map(|(_, options)| options.clone())
            .unwrap_or_default();
        let box_shape = self.box_shape.as_deref().map(str::parse).transpose();
        let alphabet = self.alphabet.as_deref().map(str::parse).transpose();
        Ok(ReadOptions {
            box_shape: given
                .box_shape
                .or(box_shape.map_err(|error| Fault::at("box", error))?),
            alphabet: given
                .alphabet
                .or(alphabet.map_err(|error| Fault::at("alphabet", error))?),
            kind: given.kind.or(self.kind),
        })
    }
}

/// Appends puzzles, each under a name that no other has.
fn append_renaming(named: &mut Vec<NamedPuzzle>, added: &[NamedPuzzle]) {
    if added.is_empty() {
        return;
    }
    let mut taken: HashSet<_> = named.iter().map(|named| named.name.clone()).collect();
    for puzzle in added {
        let mut name = puzzle.name.replace(char::is_control, " ");
        while name.trim().is_empty() || !taken.insert(name.clone()) {
            name += &format!("#{}", named.len() + 1);
        }
        named.push(NamedPuzzle {
            name,
            ..puzzle.clone()
        });
    }
}

/// `size` of the puzzles, in their order.
fn sample(named: Vec<NamedPuzzle>, size: usize, seed: u64) -> Result<Vec<NamedPuzzle>, Fault> {
    if size > named.len() {
        return Err(Fault::new(format!(
            "the sample is {size}, and the files hold only {} puzzles",
            named.len()
        )));
    }
    let mut ranks: Vec<_> = (0..named.len()).collect();
    Rng::new(seed).shuffle(&mut ranks);
    let drawn = named
        .into_iter()
        .zip(ranks)
        .filter(|&(_, rank)| rank < size);
    Ok(drawn.map(|(puzzle, _)| puzzle).collect())
}

impl Puzzles {
    /// Reads the files, and plans the batches without making them.
    pub fn read(specification: &Specification, seed: u64) -> Result<Self, Fault> {
        let (mut batches, mut made) = (Vec::new(), 0);
        for (index, table) in specification.generate.iter().enumerate() {
            let in_table = |fault: Fault| fault.in_table("generate", index);
            for batch in table.batches(seed).map_err(in_table)? {
                made += batch.pool;
                batches.push((index, batch));
            }
            if made > MAX_GENERATED {
                let message = format!(
                    "more than {MAX_GENERATED} puzzles would be generated; lower count or pool"
                );
                return Err(in_table(Fault::new(message)));
            }
        }
        let (options, home) = (specification.read_options()?, specification.home());
        let (inputs, sources): (Vec<_>, _) = match &specification.inputs {
            Some((inputs, _)) => (inputs.clone(), inputs.iter().map(Input::name).collect()),
            None => {
                let files = specification.puzzles.iter();
                files
                    .map(|file| (Input::Path(home.join(file)), file.clone()))
                    .unzip()
            }
        };
        let stored = specification
            .stored_puzzles_path()
            .map(|file| stored_puzzles(&file));
        let stored = stored
            .transpose()
            .map_err(|error| Fault::at("stored_puzzles", error))?;
        let has_no_others =
            batches.is_empty() && specification.added.is_empty() && stored.is_none();
        let (mut named, warnings) = match (inputs.is_empty(), has_no_others) {
            (true, true) => {
                let message =
                    "there are no puzzles; add puzzles = [\"FILE\"] or a [[generate]] table";
                return Err(Fault::at("puzzles", message));
            }
            (true, false) => Default::default(),
            (false, _) => formats::load_with_notes(&inputs, &options)
                .map_err(|error| Fault::at("puzzles", error))?,
        };
        append_renaming(&mut named, &stored.unwrap_or_default());
        append_renaming(&mut named, &specification.added);
        if let Some(size) = specification.sample {
            named =
                sample(named, size.get() as usize, seed).map_err(|fault| fault.within("sample"))?;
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
        self.named.len() as u64
            + self
                .batches
                .iter()
                .map(|(_, batch)| batch.count)
                .sum::<u64>()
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
        for (index, batch) in &self.batches {
            let refuse = |message: String| Fault::new(message).in_table("generate", *index);
            let (stem, puzzles) = batch.puzzles().map_err(|error| refuse(error.to_string()))?;
            for mut named in puzzles {
                if !names.insert(named.name.clone()) {
                    return Err(refuse(format!(
                        "there is already a puzzle {}; give this table another seed",
                        named.name
                    )));
                }
                keep(&mut named, "batch", Some(stem.clone()));
                self.named.push(named);
            }
        }
        self.warnings.extend(self.warn_of_full_grids());
        Ok(())
    }

    fn warn_of_full_grids(&self) -> Option<String> {
        let is_full = |named: &&NamedPuzzle| {
            named.puzzle.givens().filled() == named.puzzle.givens().cells().len()
        };
        let names: Vec<_> = self
            .named
            .iter()
            .filter(is_full)
            .map(|named| named.name.as_str())
            .collect();
        let more = match names.len().saturating_sub(MAX_NAMED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!names.is_empty()).then(|| {
            format!(
                "there is nothing to solve in {}{more}: every cell is given, so every solver succeeds at once",
                names[..names.len().min(MAX_NAMED)].join(", ")
            )
        })
    }
}
