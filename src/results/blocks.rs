//! Rearranging a log without holding it in memory: an index of where each trial's rows lie.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::folder::replace;
use super::plan::TrialId;
use super::table::{for_each_row, whole_lines};
use super::{Contents, Schema, StoreError};

/// A log of up to this many bytes is read at once, which spares two system calls a block.
const READ_WHOLE: u64 = 32 << 20;

/// A log that is open for more trials. It keeps its index, so that sorting it needs no parsing.
pub(super) struct Log {
    file: File,
    index: Blocks,
    end: u64,
}

impl Log {
    /// Opens a log, less any torn row and the rows of trials that are not `stored`.
    pub fn open(
        folder: &Path,
        schema: Schema,
        contents: &Contents,
        stored: impl Fn(TrialId) -> bool,
    ) -> Result<Self, StoreError> {
        let mut found = Blocks::scan(folder, schema, contents)?;
        found.retain(stored);
        found.save()?;
        drop(found);
        let index = Blocks::scan(folder, schema, contents)?;
        let file = File::options().append(true).open(&index.path);
        let (end, file) = file
            .and_then(|file| Ok((file.metadata()?.len(), file)))
            .map_err(StoreError::writing(&index.path))?;
        Ok(Self { file, index, end })
    }

    pub fn append(&mut self, trial: TrialId, text: &[u8]) -> io::Result<()> {
        if !text.is_empty() {
            self.file.write_all(text)?;
            let start = self.end;
            self.end += text.len() as u64;
            self.index.body_start.get_or_insert(start);
            self.index.blocks.push((trial, start..self.end));
        }
        Ok(())
    }

    /// Closes it with its rows in order of trial.
    pub fn sort(self) -> Result<(), StoreError> {
        let Self {
            file, mut index, ..
        } = self;
        drop(file);
        index
            .blocks
            .sort_unstable_by_key(|(trial, bytes)| (*trial, bytes.start));
        index.save()
    }
}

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

    /// Shows `visit` the text of each block, in this order.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(TrialId, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(end) = self.blocks.iter().map(|(_, bytes)| bytes.end).max() else {
            return Ok(());
        };
        let (mut source, mut buffer) = (File::open(&self.path)?, Vec::new());
        let mut read = |bytes: Range<u64>, buffer: &mut Vec<u8>| {
            buffer.resize((bytes.end - bytes.start) as usize, 0);
            source.seek(SeekFrom::Start(bytes.start))?;
            source.read_exact(buffer)
        };
        if end <= READ_WHOLE {
            read(0..end, &mut buffer)?;
            let text = |bytes: &Range<u64>| &buffer[bytes.start as usize..bytes.end as usize];
            return self
                .blocks
                .iter()
                .try_for_each(|(trial, bytes)| visit(*trial, text(bytes)));
        }
        self.blocks.iter().try_for_each(|(trial, bytes)| {
            read(bytes.clone(), &mut buffer)?;
            visit(*trial, &buffer)
        })
    }

    /// Makes the file hold its header and just these blocks, in this order.
    fn save(&self) -> Result<(), StoreError> {
        // If they are a prefix of the file, cutting it is enough, which needs no free space.
        let in_place = |start| {
            self.blocks.iter().try_fold(start, |end, (_, bytes)| {
                (bytes.start == end).then_some(bytes.end)
            })
        };
        match self.body_start.map(in_place) {
            Some(None) => replace(&self.path, |file| {
                writeln!(file, "{}", self.schema.header)?;
                self.for_each(|_, text| file.write_all(text))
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
