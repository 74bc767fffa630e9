//! The plain form, which all variants share.
//!
//! It is a list of statements, ended by newlines or semicolons: the kind and its size, then a
//! jigsaw's map, cages, and rows of givens. Results store it and hash it into seeds, so the way in
//! which it is written must never change.

use std::fmt;
use std::str::FromStr;

use super::ids::import;
use super::tatham::split_digits;
use crate::puzzle::variants::error::{Parsed, VariantError, refuse};
use crate::puzzle::variants::variant::{Variant, cell_name, number};
use crate::puzzle::{BoxShape, Cage, Extent, Kind, Lines, Operation, Puzzle};

const BLANKS: [char; 5] = ['.', '_', '-', '*', '?'];
/// The labels with which a jigsaw's map is written.
const LABELS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJ";

/// Reads a plain form; `None` if `text` does not begin like one.
pub(crate) fn read(text: &str) -> Option<Parsed<Variant>> {
    Some(read_statements(heading(text)?, statements(text).collect()))
}

/// Whether this line begins a plain form.
pub(crate) fn is_heading(line: &str) -> bool {
    heading(line).is_some()
}

/// The kind, if `text` begins with its name and a size.
fn heading(text: &str) -> Option<Kind> {
    let mut words = text.split_whitespace();
    let kind = Kind::named(words.next()?).filter(|&kind| kind != Kind::Sudoku)?;
    // With a colon it is a game ID, and the word before it only a label.
    let size = words
        .next()?
        .split(';')
        .next()
        .filter(|size| !size.contains(':'))?;
    size.starts_with(|first: char| first.is_ascii_digit())
        .then_some(kind)
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.split_once('#').map_or(line, |(code, _)| code))
        .flat_map(|line| line.split(';'))
        .map(str::trim)
        .filter(|statement| !statement.is_empty())
}

fn read_statements(kind: Kind, statements: Vec<&str>) -> Parsed<Variant> {
    let mut variant = read_heading(kind, statements.first().unwrap_or(&""))?;
    let extent = variant.0.structure.extent();
    let has_cages = matches!(variant.0.kind, Kind::Killer | Kind::Calcudoku);
    let needs_map = variant.is_jigsaw();
    let is_row = |statement: &&str| {
        let mut marks = statement.chars().filter(|mark| !mark.is_whitespace());
        marks.all(|mark| mark.is_ascii_digit() || mark == '/' || BLANKS.contains(&mark))
    };
    let (rows, cages): (Vec<&str>, Vec<&str>) = statements.iter().skip(1).partition(|statement| {
        !has_cages || is_row(statement) || needs_map && !names_a_cell(statement)
    });
    let mut rows: Vec<_> = rows
        .iter()
        .flat_map(|rows| rows.split('/'))
        .map(str::trim)
        .collect();
    if needs_map {
        variant = take_map(variant, &mut rows)?;
    }
    if has_cages {
        let cages = cages.iter().map(|statement| read_cage(&variant, statement));
        let cages = cages.collect::<Parsed<_>>()?;
        variant = variant.with_cages(cages)?;
    }
    Ok(variant.with_givens(&read_givens(&rows, extent)?))
}

/// Reads `killer 9`, `takuzu 8 repeats`, or a combination such as `jigsaw 9 diagonal`.
fn read_heading(kind: Kind, heading: &str) -> Parsed<Variant> {
    let mut words = heading.split_whitespace().skip(1);
    let (size, mut kinds, mut repeats) = (words.next().unwrap_or_default(), vec![kind], false);
    for word in words {
        match Kind::named(word) {
            Some(Kind::Sudoku) => {}
            Some(kind) => kinds.push(kind),
            None if kind == Kind::Takuzu && word == "repeats" => repeats = true,
            None => refuse!(
                "{word:?} cannot follow the size; begin as in `killer 9`, `killer 2x3`, \
                 `jigsaw 9 diagonal`, `takuzu 8x6` or `takuzu 8 repeats`"
            ),
        }
    }
    let blank = Variant::blank(&kinds, size)?;
    Ok(if repeats { blank.with_repeats() } else { blank })
}

/// Takes a jigsaw's map from the start of `rows`, or failing that from their end.
fn take_map(blank: Variant, rows: &mut Vec<&str>) -> Parsed<Variant> {
    let side = blank.0.structure.width;
    let height = |row: Option<&&str>| match row {
        Some(row) if labels(row, side).len() == side * side => 1,
        _ => side.min(rows.len()),
    };
    let read = |rows: &[&str]| {
        let map: Vec<_> = rows.iter().flat_map(|row| labels(row, side)).collect();
        if map.len() != side * side {
            let (found, due) = (map.len(), side * side);
            refuse!(
                "a jigsaw needs a map with a label for each of its {due} cells, and this has {found}"
            );
        }
        blank.clone().with_map(&map)
    };
    let (first, last) = (
        0..height(rows.first()),
        rows.len() - height(rows.last())..rows.len(),
    );
    let (place, jigsaw) = match read(&rows[first.clone()]) {
        Ok(jigsaw) => (first, jigsaw),
        Err(error) => (last.clone(), read(&rows[last]).or(Err(error))?),
    };
    rows.drain(place);
    Ok(jigsaw)
}

/// The labels in a row of a map: its words if it has one for each cell, or else its characters.
fn labels(row: &str, side: usize) -> Vec<&str> {
    let words: Vec<_> = row.split_whitespace().collect();
    let marks: Vec<_> = words
        .iter()
        .flat_map(|word| word.split_inclusive(|_| true))
        .collect();
    let fits = |count: usize| count == side || count == side * side;
    if fits(words.len()) && !fits(marks.len()) {
        words
    } else {
        marks
    }
}

fn names_a_cell(statement: &str) -> bool {
    let last = statement.rsplit([' ', '\t', ',', ':', '=']).next();
    last.is_some_and(|name| name != statement && row_and_column(name).is_some())
}

/// Reads a statement such as `12: r1c1 r1c2`.
fn read_cage(variant: &Variant, statement: &str) -> Parsed<Cage> {
    let (clue, cells) = statement.split_at(statement.find(['r', 'R']).unwrap_or(0));
    let clue = clue.trim_end_matches([':', '=', ' ', '\t']);
    if clue.is_empty() {
        refuse!("{statement:?} is not a cage; write a clue and cells, as in `7: r1c1 r1c2`");
    }
    let names = cells
        .split([' ', '\t', ','])
        .filter(|name| !name.is_empty());
    let cells = names.map(|name| read_cell(name, variant.0.structure.width));
    let cells = cells.collect::<Parsed<Vec<_>>>()?;
    variant.cage_with_clue(cells, clue)
}

fn row_and_column(name: &str) -> Option<[usize; 2]> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some([number(row)?, number(column)?])
}

fn read_cell(name: &str, side: usize) -> Parsed<usize> {
    match row_and_column(name) {
        Some(place) if place.iter().all(|line| (1..=side).contains(line)) => {
            Ok((place[0] - 1) * side + place[1] - 1)
        }
        _ => refuse!("{name:?} is not a cell of this grid; they run from r1c1 to r{side}c{side}"),
    }
}

/// All the rows or none; one unbroken run of cells will do too.
fn read_givens(rows: &[&str], extent: Extent) -> Parsed<Vec<u8>> {
    let rows = rows.iter().map(|row| read_row(row, extent));
    let rows = rows.collect::<Parsed<Vec<_>>>()?;
    let (width, height) = (extent.width, extent.height);
    match &rows[..] {
        [] => return Ok(vec![0; extent.cells()]),
        [all] if all.len() == extent.cells() => {}
        _ if rows.len() != height => refuse!(
            "the givens have {} rows, but the grid has {height}; give every row or none, \
             with . for a blank",
            rows.len()
        ),
        _ => {
            if let Some(row) = rows.iter().position(|row| row.len() != width) {
                let (number, cells) = (row + 1, rows[row].len());
                refuse!("row {number} of the givens has {cells} cells, not {width}");
            }
        }
    }
    Ok(rows.concat())
}

fn read_row(row: &str, extent: Extent) -> Parsed<Vec<u8>> {
    let (lowest, highest) = (extent.lowest, extent.label(extent.digits));
    let cell = |mark: &str| match mark.parse::<u8>() {
        Ok(label) if (lowest..=highest).contains(&label) => Ok(label - lowest + 1),
        Ok(0) => Ok(0),
        _ if mark.strip_prefix(BLANKS) == Some("") => Ok(0),
        _ => refuse!("{mark:?} cannot be a given; use {lowest} to {highest}, or . for a blank"),
    };
    let words = row.split_whitespace();
    if highest > 9 && row.contains(char::is_whitespace) {
        words.map(cell).collect()
    } else {
        let marks = words.flat_map(|word| word.split_inclusive(|_| true));
        marks.map(cell).collect()
    }
}

impl Variant {
    /// A cage with a clue such as `12` or `3/`.
    pub(super) fn cage_with_clue(&self, cells: Vec<usize>, clue: &str) -> Parsed<Cage> {
        if self.0.kind == Kind::Killer {
            return self.cage(cells, clue.trim_end_matches('+'), Operation::Sum);
        }
        let (target, sign) = split_digits(clue);
        let operation = match sign.trim() {
            "" if cells.len() == 1 => Operation::Sum,
            "+" => Operation::Sum,
            "x" | "X" | "*" | "×" => Operation::Product,
            "-" | "−" => Operation::Difference,
            "/" | "÷" => Operation::Quotient,
            _ => refuse!("{clue:?} is not a clue; write a number and then one of + - x /"),
        };
        self.cage(cells, target, operation)
    }

    /// Whether its regions are those of a map.
    fn is_jigsaw(&self) -> bool {
        matches!(self.0.kind, Kind::Jigsaw | Kind::Killer) && self.0.structure.boxes.is_none()
    }

    /// The first statement of the plain form.
    fn heading(&self) -> String {
        let (kind, rules) = (self.0.kind, &self.0.structure);
        let mut heading = match rules.boxes {
            _ if kind == Kind::Takuzu => format!("{kind} {}x{}", rules.width, rules.height),
            Some(shape) if kind == Kind::Killer || BoxShape::for_side(rules.width) != Ok(shape) => {
                format!("{kind} {shape}")
            }
            _ => format!("{kind} {}", rules.width),
        };
        for (word, applies) in [
            ("jigsaw", self.is_jigsaw()),
            ("hyper", !rules.windows.is_empty()),
            ("diagonal", !rules.diagonals.is_empty()),
            (
                "repeats",
                rules.lines == Lines::Balanced { distinct: false },
            ),
        ] {
            if applies && word != kind.name() {
                heading.extend([" ", word]);
            }
        }
        heading
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stop, slash) = if f.alternate() {
            ("\n", "\n")
        } else {
            ("; ", "/")
        };
        let (rules, side) = (&self.0.structure, self.0.structure.width);
        f.write_str(&self.heading())?;
        if self.is_jigsaw() {
            let mut map = vec!['.'; side * side];
            for (region, &label) in rules.regions.iter().zip(LABELS) {
                region.iter().for_each(|&cell| map[cell] = label.into());
            }
            let rows: Vec<_> = map.chunks(side).map(String::from_iter).collect();
            write!(f, "{stop}{}", rows.join(slash))?;
        }
        for cage in &rules.cages {
            write!(f, "{stop}{}:", cage.label())?;
            for &cell in &cage.cells {
                write!(f, " {}", cell_name(cell, side))?;
            }
        }
        if self.givens().filled() > 0 {
            let givens = rules.extent().text(self.givens()).replace('/', slash);
            write!(f, "{stop}{givens}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Variant {
    type Err = VariantError;

    fn from_str(text: &str) -> Parsed<Self> {
        let imported = || match import(text.trim()) {
            Some(Ok(Puzzle::Variant(variant))) => Ok(variant),
            Some(Err(error)) => Err(error),
            _ => refuse!("this is not a variant; begin with its kind and size, such as `killer 9`"),
        };
        read(text).unwrap_or_else(imported)
    }
}
