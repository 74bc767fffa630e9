//! Appending to a log, and rearranging it without holding it in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::csv_file::{Schema, measure};
use super::error::StoreError;
use super::files::{if_found, replace};
use super::plan::{TrialId, TrialSet};

/// A log that is open for more trials.
pub(super) struct Log {
    file: File,
    pub index: Index,
}

/// Where the rows of each trial lie in a log, so that moving them needs no parsing.
pub(super) struct Index {
    pub path: PathBuf,
    pub schema: Schema,
    pub blocks: Vec<Block>,
}

/// Rows of one trial that follow each other.
pub(super) struct Block {
    pub trial: TrialId,
    bytes: Range<u64>,
    pub rows: u64,
}

impl Log {
    /// Opens a log, less any torn row and whatever else its index leaves out.
    pub fn open(mut index: Index) -> Result<Self, StoreError> {
        let path = &index.path.clone();
        if !path.exists() {
            let header = format!("{}\n", index.schema.header);
            fs::write(path, header).map_err(StoreError::writing(path))?;
        }
        index.save()?;
        let file = File::options().append(true).open(path);
        let file = file.map_err(StoreError::writing(path))?;
        Ok(Self { file, index })
    }

    pub fn append(&mut self, trial: TrialId, text: &[u8]) -> io::Result<()> {
        if !text.is_empty() {
            self.file.write_all(text)?;
            self.index.extend(trial, text.len() as u64);
        }
        Ok(())
    }

    /// Appends the rows of another log, but for those of the trials that are `stored`.
    pub fn copy(&mut self, source: &mut Index, stored: &TrialSet) -> Result<(), StoreError> {
        source.blocks.retain(|block| !stored.contains(block.trial));
        let mut target = BufWriter::with_capacity(1 << 16, &self.file);
        let copied = source
            .copy_blocks(&mut target)
            .and_then(|()| target.flush());
        copied.map_err(StoreError::writing(&self.index.path))?;
        for Block { trial, bytes, .. } in &source.blocks {
            self.index.extend(*trial, bytes.end - bytes.start);
        }
        Ok(())
    }

    /// Closes it with its rows in order of trial.
    pub fn sort(self) -> Result<(), StoreError> {
        let Self { file, mut index } = self;
        drop(file);
        index.blocks.sort_by_key(|block| block.trial);
        index.save()
    }
}

impl Index {
    pub fn new(folder: &Path, schema: Schema) -> Self {
        Self {
            path: folder.join(schema.file),
            schema,
            blocks: Vec::new(),
        }
    }

    fn body_start(&self) -> u64 {
        self.schema.header.len() as u64 + 1
    }

    fn end(&self) -> u64 {
        let last = self.blocks.last();
        last.map_or(self.body_start(), |block| block.bytes.end)
    }

    pub fn push(&mut self, trial: TrialId, bytes: Range<u64>, rows: u64) {
        match self.blocks.last_mut() {
            Some(last) if last.trial == trial && last.bytes.end == bytes.start => {
                last.bytes.end = bytes.end;
                last.rows += rows;
            }
            _ => self.blocks.push(Block { trial, bytes, rows }),
        }
    }

    fn extend(&mut self, trial: TrialId, length: u64) {
        self.push(trial, self.end()..self.end() + length, 0);
    }

    /// Whether the file has the bench's own header and line ends, so that rows can be moved as bytes.
    pub fn is_as_written(&self) -> io::Result<bool> {
        let Some(mut file) = if_found(File::open(&self.path))? else {
            return Ok(true);
        };
        // An editor may have left the line end off a whole last row.
        let is_unended = measure(&mut file)? == (self.end(), false);
        let header = format!("{}\n", self.schema.header);
        let mut file = BufReader::with_capacity(1 << 16, file);
        if is_unended || !file.fill_buf()?.starts_with(header.as_bytes()) {
            return Ok(false);
        }
        loop {
            let length = match file.fill_buf()? {
                [] => return Ok(true),
                text if memchr::memchr(b'\r', text).is_some() => return Ok(false),
                text => text.len(),
            };
            file.consume(length);
        }
    }

    /// Makes the file hold its header and just these blocks, in this order.
    fn save(&mut self) -> Result<(), StoreError> {
        let failed = StoreError::writing(&self.path);
        let follow = |end, Block { bytes, .. }: &Block| (bytes.start == end).then_some(bytes.end);
        if let Some(end) = self.blocks.iter().try_fold(self.body_start(), follow) {
            // They begin the file, so cutting it is enough, and that needs no free space.
            let file = File::options().write(true).open(&self.path);
            return file.and_then(|file| file.set_len(end)).map_err(failed);
        }
        replace(&self.path, |file| {
            writeln!(file, "{}", self.schema.header)?;
            self.copy_blocks(file)
        })?;
        let mut end = self.body_start();
        for Block { bytes, .. } in &mut self.blocks {
            *bytes = end..end + (bytes.end - bytes.start);
            end = bytes.end;
        }
        Ok(())
    }

    fn copy_blocks(&self, target: &mut dyn Write) -> io::Result<()> {
        if self.blocks.is_empty() {
            return Ok(());
        }
        // Blocks that lie far apart cost a buffer each, so that is small.
        let mut source = BufReader::with_capacity(1 << 11, File::open(&self.path)?);
        let (mut place, mut text) = (0, Vec::new());
        for Block { bytes, .. } in &self.blocks {
            text.resize((bytes.end - bytes.start) as usize, 0);
            source.seek_relative(bytes.start as i64 - place as i64)?;
            source.read_exact(&mut text)?;
            target.write_all(&text)?;
            place = bytes.end;
        }
        Ok(())
    }
}
