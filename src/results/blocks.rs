//! Appending to a log, and rearranging it without holding it in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::csv_file::{Schema, measure};
use super::error::StoreError;
use super::files::replace;
use super::plan::{TrialId, TrialSet};
use super::survey::RowCounts;

/// A log of up to this many bytes is read at once, which spares two system calls a block.
const READ_WHOLE: u64 = 32 << 20;

/// A log that is open for more trials.
pub(super) struct Log {
    file: File,
    index: Index,
}

/// Where the rows of each trial lie in a log, so that sorting it needs no parsing.
pub(super) struct Index {
    path: PathBuf,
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
    /// Opens a log, less any torn row and the rows of trials that are not `stored`.
    pub fn open(
        folder: &Path,
        mut index: Index,
        contents: &Contents,
        stored: &TrialSet,
        found: &RowCounts,
    ) -> Result<Self, StoreError> {
        let (path, schema) = (index.path.clone(), index.schema);
        let failed = StoreError::writing(&path);
        if !path.exists() {
            fs::write(&path, format!("{}\n", schema.header)).map_err(&failed)?;
        } else if !is_as_written(&path, schema).map_err(StoreError::reading(&path))? {
            replace(&path, |file| {
                contents.copy_rows_of(stored, folder, schema, found, file)
            })?;
            index.blocks.clear();
            contents.for_each_row_of(stored, folder, schema, |trial, row| {
                index.push(trial, row.bytes.clone(), 1);
                Ok(())
            })?;
        }
        index.blocks.retain(|block| stored.contains(block.trial));
        index.end_last_row().map_err(&failed)?;
        index.save()?;
        let file = File::options().append(true).open(&path).map_err(&failed)?;
        Ok(Self { file, index })
    }

    pub fn append(&mut self, trial: TrialId, text: &[u8]) -> io::Result<()> {
        if !text.is_empty() {
            self.file.write_all(text)?;
            let start = self.index.end();
            self.index.push(trial, start..start + text.len() as u64, 0);
        }
        Ok(())
    }

    /// Closes it with its rows in order of trial.
    pub fn sort(self) -> Result<(), StoreError> {
        let Self { file, mut index } = self;
        drop(file);
        index
            .blocks
            .sort_by_key(|block| (block.trial, block.bytes.start));
        index.save()
    }
}

/// Whether a file has the bench's own header and line ends, so that rows can be moved as bytes.
fn is_as_written(path: &Path, schema: Schema) -> io::Result<bool> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    if !file
        .fill_buf()?
        .starts_with(format!("{}\n", schema.header).as_bytes())
    {
        return Ok(false);
    }
    loop {
        let length = match file.fill_buf()? {
            [] => return Ok(true),
            text if text.contains(&b'\r') => return Ok(false),
            text => text.len(),
        };
        file.consume(length);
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
        self.blocks
            .last()
            .map_or(self.body_start(), |block| block.bytes.end)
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

    /// Gives a whole last row its line end, if an editor has left that off.
    fn end_last_row(&mut self) -> io::Result<()> {
        let mut file = File::options().read(true).append(true).open(&self.path)?;
        if let ((length, false), Some(Block { bytes, .. })) =
            (measure(&mut file)?, self.blocks.last_mut())
            && bytes.end == length
        {
            file.write_all(b"\n")?;
            bytes.end += 1;
        }
        Ok(())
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
        replace(&self.path, |file| self.write_to(file).map_err(&failed))?;
        let mut end = self.body_start();
        for Block { bytes, .. } in &mut self.blocks {
            *bytes = end..end + (bytes.end - bytes.start);
            end = bytes.end;
        }
        Ok(())
    }

    fn write_to(&self, target: &mut impl Write) -> io::Result<()> {
        writeln!(target, "{}", self.schema.header)?;
        let mut source = File::open(&self.path)?;
        let (mut blocks, mut text) = (self.blocks.iter().map(|block| &block.bytes), Vec::new());
        if source.metadata()?.len() <= READ_WHOLE {
            source.read_to_end(&mut text)?;
            return blocks.try_for_each(|bytes| {
                let block = text.get(bytes.start as usize..bytes.end as usize);
                target.write_all(block.ok_or(io::ErrorKind::UnexpectedEof)?)
            });
        }
        blocks.try_for_each(|bytes| {
            text.resize((bytes.end - bytes.start) as usize, 0);
            source.seek(SeekFrom::Start(bytes.start))?;
            source.read_exact(&mut text)?;
            target.write_all(&text)
        })
    }
}
