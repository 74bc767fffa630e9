//! Rearranging a log without holding it in memory: an index of where each trial's rows lie.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::folder::replace;
use super::table::{for_each_row, whole_lines};
use super::{Contents, Schema, StoreError};
use crate::experiment::plan::TrialId;

/// The runs of rows of one log, each of one trial.
pub(super) struct Blocks {
    path: PathBuf,
    schema: Schema,
    blocks: Vec<(TrialId, Range<u64>)>,
    /// Where the first row begins, if there is one.
    body_start: Option<u64>,
}

impl Blocks {
    pub fn scan(folder: &Path, schema: Schema, contents: &Contents) -> Result<Self, StoreError> {
        let mut blocks: Vec<(TrialId, Range<u64>)> = Vec::new();
        for_each_row(folder, schema, |mut row| {
            let trial = contents.trial_of(&mut row)?;
            match blocks.last_mut() {
                Some((last, bytes)) if *last == trial => bytes.end = row.bytes.end,
                _ => blocks.push((trial, row.bytes)),
            }
            Ok(())
        })?;
        let body_start = blocks.first().map(|(_, bytes)| bytes.start);
        Ok(Self {
            path: folder.join(schema.file),
            schema,
            blocks,
            body_start,
        })
    }

    pub fn retain(&mut self, keep: impl Fn(TrialId) -> bool) {
        self.blocks.retain(|&(trial, _)| keep(trial));
    }

    pub fn sort(&mut self) {
        self.blocks
            .sort_unstable_by_key(|(trial, bytes)| (*trial, bytes.start));
    }

    pub fn copy_to(&self, target: &mut impl Write) -> io::Result<()> {
        if self.blocks.is_empty() {
            return Ok(());
        }
        let (mut source, mut buffer) = (File::open(&self.path)?, Vec::new());
        for (_, bytes) in &self.blocks {
            buffer.resize((bytes.end - bytes.start) as usize, 0);
            source.seek(SeekFrom::Start(bytes.start))?;
            source.read_exact(&mut buffer)?;
            target.write_all(&buffer)?;
        }
        Ok(())
    }

    /// Makes the file hold its header and just these blocks, in this order.
    pub fn save(&self) -> Result<(), StoreError> {
        // If they are a prefix of the file, cutting it is enough, which needs no free space.
        let in_place = |start| {
            self.blocks.iter().try_fold(start, |end, (_, bytes)| {
                (bytes.start == end).then_some(bytes.end)
            })
        };
        match self.body_start.map(in_place) {
            Some(None) => replace(&self.path, |file| {
                writeln!(file, "{}", self.schema.header)?;
                self.copy_to(file)
            }),
            end => self
                .cut(end.flatten())
                .map_err(StoreError::writing(&self.path)),
        }
    }

    fn cut(&self, end: Option<u64>) -> io::Result<()> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&self.path)?;
        let end = end.map_or_else(|| whole_lines(&mut file), Ok)?;
        file.set_len(end)?;
        if end == 0 {
            file.write_all(format!("{}\n", self.schema.header).as_bytes())?;
        }
        Ok(())
    }
}
