//! Stored CSV files, read a row at a time.
//!
//! Columns are found by name, so a file may have them in any order, may have others, and may lack
//! one that a later version added: that reads as blank. Any line ends will do.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Take, Write};
use std::ops::Range;
use std::path::Path;

use csv::ByteRecord;
use serde::{Deserialize, Serialize};

use super::error::StoreError;
use super::files::if_found;

/// A CSV file of the folder.
#[derive(Clone, Copy)]
pub(super) struct Schema {
    pub file: &'static str,
    pub header: &'static str,
    /// For a file that is appended to, whether a row is sound. Only such a file can be torn.
    pub check_appended: Option<RowCheck>,
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
    }
}

type RowCheck = fn(&StoredRow<'_>) -> Result<(), StoreError>;

/// One row of a file.
pub(super) struct StoredRow<'a> {
    /// The schema's columns, in the schema's order.
    pub fields: &'a ByteRecord,
    as_saved: &'a ByteRecord,
    columns: &'a Columns,
    path: &'a Path,
    /// Where it lies in the file.
    pub bytes: Range<u64>,
}

/// How a file's columns match its schema's.
struct Columns {
    header: &'static str,
    count: usize,
    /// Where each column of the schema is.
    places: Vec<Option<usize>>,
    /// The place and name of each column that the schema lacks.
    others: Vec<(usize, String)>,
    is_as_written: bool,
}

impl Columns {
    fn of(names: &ByteRecord, header: &'static str) -> Self {
        let place = |column: &str| names.iter().position(|name| name == column.as_bytes());
        let places: Vec<_> = header.split(',').map(place).collect();
        let others = names.iter().map(String::from_utf8_lossy).enumerate();
        Self {
            header,
            count: names.len(),
            is_as_written: places.iter().copied().eq((0..names.len()).map(Some)),
            others: others
                .filter(|&(place, _)| !places.contains(&Some(place)))
                .map(|(place, name)| (place, name.into_owned()))
                .collect(),
            places,
        }
    }
}

impl<'a> StoredRow<'a> {
    /// Its first fields, as a type that has them in the schema's order.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T, StoreError> {
        self.fields
            .deserialize(None)
            .map_err(|error| match error.kind() {
                csv::ErrorKind::Deserialize { err, .. } => match err.field() {
                    Some(column) => self.invalid(column as usize),
                    None => self.damaged(err.kind()),
                },
                _ => self.damaged(error),
            })
    }

    /// Its first fields. In a file of many short rows, this is far quicker than [`Self::parse`].
    pub fn texts<const N: usize>(&self) -> Result<[&'a str; N], StoreError> {
        let all = str::from_utf8(self.fields.as_slice()).map_err(|error| self.damaged(error))?;
        let text = |column| all.get(self.fields.range(column)?);
        Ok(std::array::from_fn(|column| {
            text(column).unwrap_or_default()
        }))
    }

    /// The name and value of each column that the schema lacks, unless that is blank.
    pub fn others(&self) -> impl Iterator<Item = (String, String)> {
        let value = |place: usize| String::from_utf8_lossy(&self.as_saved[place]).into_owned();
        let others = self.columns.others.iter();
        let others = others.map(move |(place, name)| (name.clone(), value(*place)));
        others.filter(|(_, value)| !value.is_empty())
    }

    /// The error for a bad value in this column of the schema.
    pub fn invalid(&self, column: usize) -> StoreError {
        let name = self.columns.header.split(',').nth(column).unwrap_or("");
        let text = String::from_utf8_lossy(&self.fields[column]);
        self.damaged(match self.columns.places[column] {
            Some(_) => format!("{text:?} is not a valid {name} in this experiment"),
            None => format!("the file has no column {name}"),
        })
    }

    pub fn damaged(&self, message: impl ToString) -> StoreError {
        damaged(self.path, self.as_saved, message)
    }
}

fn damaged(path: &Path, record: &ByteRecord, message: impl ToString) -> StoreError {
    let line = record.position().map_or(1, csv::Position::line);
    StoreError::damaged(path, line, message)
}

/// Shows `visit` each row after the header. A file that is missing has none.
///
/// A last row with no line end counts if it is sound and `visit` accepts it. Otherwise a crash
/// tore it, and it is passed over.
pub(super) fn for_each_row(
    folder: &Path,
    schema: Schema,
    visit: &mut dyn FnMut(&StoredRow<'_>) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let path = &folder.join(schema.file);
    let unreadable = StoreError::reading(path);
    let Some(mut file) = if_found(File::open(path)).map_err(&unreadable)? else {
        return Ok(());
    };
    let (length, is_ended) = measure(&mut file).map_err(&unreadable)?;
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(file.take(length));
    let is_log = schema.check_appended.is_some();
    let mut next = |record: &mut ByteRecord| {
        next_record(&mut reader, record, is_log).map_err(|error| unreadable(error.into()))
    };

    let (mut record, mut reordered) = (ByteRecord::new(), ByteRecord::new());
    let Some(first) = next(&mut record)? else {
        return Ok(());
    };
    // If the header was zeroed, this is already a row.
    let (columns, mut place) = match first.start {
        0 => (Columns::of(&record, schema.header), None),
        _ => (
            Columns::of(&schema.header.split(',').collect(), schema.header),
            Some(first.clone()),
        ),
    };
    if columns.places[0].is_none() {
        let is_torn = first.end == length && schema.header.as_bytes().starts_with(&record[0]);
        let wrong = damaged(
            path,
            &record,
            format!("the header must be {}", schema.header),
        );
        return if is_torn { Ok(()) } else { Err(wrong) };
    }
    let mut offer = |record: &ByteRecord, bytes, check: Option<RowCheck>| {
        if record.len() != columns.count {
            let (found, count) = (record.len(), columns.count);
            let message = format!("there are {found} fields, not the {count} of the header");
            return Err(damaged(path, record, message));
        }
        let mut fields = record;
        if !columns.is_as_written {
            let field = |place: &Option<usize>| place.map_or(&[][..], |place| &record[place]);
            reordered.clear();
            reordered.extend(columns.places.iter().map(field));
            fields = &reordered;
        }
        let row = StoredRow {
            fields,
            as_saved: record,
            columns: &columns,
            path,
            bytes,
        };
        check.map_or(Ok(()), |check| check(&row))?;
        visit(&row)
    };
    if place.is_none() {
        place = next(&mut record)?;
    }
    while let Some(bytes) = place {
        // A stray quote also runs to the end of the file, but takes whole lines with it.
        let may_be_torn = !is_ended
            && bytes.end == length
            && memchr::memchr2(b'\n', b'\r', record.as_slice()).is_none();
        let check = schema.check_appended.filter(|_| may_be_torn);
        match offer(&record, bytes, check) {
            Err(StoreError::Damaged { .. }) if check.is_some() => {}
            visited => visited?,
        }
        place = next(&mut record)?;
    }
    Ok(())
}

/// Reads a record, and gives its place. In a log it passes over lines with zero bytes, which a
/// power cut leaves where a block was not yet written.
fn next_record(
    reader: &mut csv::Reader<Take<File>>,
    record: &mut ByteRecord,
    is_log: bool,
) -> csv::Result<Option<Range<u64>>> {
    loop {
        let mut start = reader.position().clone();
        if !reader.read_byte_record(record)? {
            return Ok(None);
        }
        if !is_log || memchr::memchr(0, record.as_slice()).is_none() {
            return Ok(Some(start.byte()..reader.position().byte()));
        }
        // The zeros may have taken a closing quote, so the record can run past its line.
        reader.get_mut().seek(SeekFrom::Start(start.byte()))?;
        let line = io::BufReader::new(reader.get_mut()).skip_until(b'\n')?;
        let (byte, line) = (start.byte() + line as u64, start.line() + 1);
        start.set_byte(byte).set_line(line);
        reader.seek_raw(SeekFrom::Start(byte), start)?;
    }
}

/// The length of a file, and whether its last line is ended. Leaves it rewound.
pub(super) fn measure(file: &mut File) -> io::Result<(u64, bool)> {
    let (length, mut last) = (file.seek(SeekFrom::End(0))?, [b'\n']);
    if length > 0 {
        file.seek(SeekFrom::Start(length - 1))?;
        file.read_exact(&mut last)?;
    }
    file.rewind()?;
    Ok((length, matches!(last, [b'\n' | b'\r'])))
}

pub(super) fn csv_writer<W: Write>(target: W) -> csv::Writer<W> {
    // One is made for each trial, so its buffer must be cheap.
    let mut builder = csv::WriterBuilder::new();
    builder
        .has_headers(false)
        .buffer_capacity(512)
        .from_writer(target)
}

/// Writes a header, and these tuples, lists or structs as rows.
pub(crate) fn write_csv(
    mut target: impl Write,
    header: &str,
    rows: impl IntoIterator<Item: Serialize>,
) -> io::Result<()> {
    writeln!(target, "{header}")?;
    let mut writer = csv_writer(io::BufWriter::new(target));
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}

/// The text, behind an apostrophe if a spreadsheet would take it for a formula.
pub(crate) fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
