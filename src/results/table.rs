//! Stored CSV files. They are read a row at a time, and never past their last line end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use super::{Schema, StoreError, if_found};

/// One row, whose fields are taken in order.
pub(super) struct Row<'a> {
    record: &'a csv::StringRecord,
    next: usize,
    schema: Schema,
    path: &'a Path,
    /// Where it lies in the file.
    pub bytes: Range<u64>,
}

impl<'a> Row<'a> {
    pub fn text(&mut self) -> &'a str {
        self.next += 1;
        self.record[self.next - 1].trim_end_matches('\r')
    }

    pub fn parse<T: FromStr>(&mut self) -> Result<T, StoreError> {
        self.with(|text| text.parse().ok())
    }

    /// A finite number that is not negative, such as a time.
    pub fn amount(&mut self) -> Result<f64, StoreError> {
        self.with(|text| {
            text.parse()
                .ok()
                .filter(|amount| (0.0..=1e300).contains(amount))
        })
    }

    /// A spreadsheet saves these in capitals.
    pub fn flag(&mut self) -> Result<Option<bool>, StoreError> {
        self.with(|text| match text {
            "" => Some(None),
            "true" | "TRUE" | "True" => Some(Some(true)),
            "false" | "FALSE" | "False" => Some(Some(false)),
            _ => None,
        })
    }

    pub fn with<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T, StoreError> {
        let text = self.text();
        read(text).ok_or_else(|| {
            let column = self
                .schema
                .header
                .split(',')
                .nth(self.next - 1)
                .unwrap_or_default();
            self.damaged(format!(
                "{text:?} is not a valid {column} in this experiment"
            ))
        })
    }

    pub fn damaged(&self, message: String) -> StoreError {
        StoreError::Damaged {
            path: self.path.to_owned(),
            line: self.record.position().map_or(0, csv::Position::line),
            message,
        }
    }
}

/// Shows `visit` each whole row after the header. A file that is missing has none.
pub(super) fn for_each_row(
    folder: &Path,
    schema: Schema,
    mut visit: impl FnMut(Row<'_>) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let path = &folder.join(schema.file);
    let Some(mut file) = if_found(File::open(path)).map_err(StoreError::reading(path))? else {
        return Ok(());
    };
    let whole = whole_lines(&mut file).map_err(StoreError::reading(path))?;
    // With one line end, the rows' byte ranges tile the file whichever way it was saved.
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .terminator(csv::Terminator::Any(b'\n'))
        .buffer_capacity(1 << 16)
        .from_reader(file.take(whole));
    let (mut record, columns, mut is_header) = (
        csv::StringRecord::new(),
        schema.header.split(',').count(),
        true,
    );
    loop {
        let start = reader.position().clone();
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => {
                return Err(StoreError::Damaged {
                    path: path.clone(),
                    line: start.line(),
                    message: error.to_string(),
                });
            }
        }
        let mut row = Row {
            record: &record,
            next: 0,
            schema,
            path,
            bytes: start.byte()..reader.position().byte(),
        };
        if record.len() != columns {
            return Err(row.damaged(format!(
                "there are {} fields, not the {columns} of {}",
                record.len(),
                schema.header
            )));
        }
        if !std::mem::take(&mut is_header) {
            visit(row)?;
        } else if !schema.header.split(',').all(|column| row.text() == column) {
            return Err(row.damaged(format!("the header must be {}", schema.header)));
        }
    }
}

/// The length of the file up to and including its last line end. Leaves it rewound.
pub(super) fn whole_lines(file: &mut File) -> io::Result<u64> {
    let mut end = file.seek(SeekFrom::End(0))?;
    let mut buffer = [0; 4096];
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let tail = &mut buffer[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(tail)?;
        if let Some(place) = memchr::memrchr(b'\n', tail) {
            end = start + place as u64 + 1;
            break;
        }
        end = start;
    }
    file.rewind()?;
    Ok(end)
}

/// Writes a header, and these tuples, lists or structs as rows.
pub(crate) fn write_csv(
    mut target: impl Write,
    header: &str,
    rows: impl IntoIterator<Item: serde::Serialize>,
) -> io::Result<()> {
    writeln!(target, "{header}")?;
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(target);
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}
