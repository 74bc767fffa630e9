//! The plain form, which all variants share.
//!
//! It is a list of statements, ended by newlines or semicolons: the kind, its size and any flags,
//! then a jigsaw's map, rules, and rows of givens. Results store it and hash it into seeds, so the
//! way in which it is written must never change.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::ids::import;
use super::{number, split_digits};
use crate::puzzle::{
    BLANKS, BoxShape, Kind, Lines, Numbers, Parsed, Puzzle, PuzzleError, Rule, Size, Structure,
    Variant, cell_name, refuse,
};

/// `6x6` is a box, and `7x7` a grid.
const LARGEST_SQUARE_BOX: usize = 6;
const BOXLESS: [Kind; 3] = [Kind::Jigsaw, Kind::Calcudoku, Kind::Takuzu];
/// The labels with which a jigsaw's map is written.
const LABELS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJ";

/// Reads a plain form; `None` if `text` does not begin like one, or only with a title.
pub(crate) fn read(text: &str) -> Option<Parsed<Puzzle>> {
    let (kind, statements) = (heading(text)?, Vec::from_iter(statements(text)));
    let is_title = kind == Kind::Sudoku && !states_rules(text, &statements);
    (!is_title).then(|| read_statements(kind, statements).map(Puzzle::from))
}

/// `Sudoku 4` is also a title. It is a heading if a rule follows it, or if it is in small letters
/// and has more to it than a number.
fn states_rules(text: &str, statements: &[&str]) -> bool {
    let words = statements[0].split_whitespace().collect_vec();
    let after_heading = text.trim_start()[statements[0].len()..].trim_start();
    let has_boxes = matches!(words[1].split_once('x'), Some((rows, columns)) if rows != columns);
    let has_size =
        || size(Kind::Sudoku, words[1]).is_ok_and(|size| Variant::blank(&[], size).is_ok());
    let has_more = after_heading.starts_with(';') || has_boxes || words.len() > 2 && has_size();
    let has_flag = words[2..].iter().chain(statements).copied().any(is_flag);
    words[0] == "sudoku" && has_more
        || has_flag
        || statements[1..].iter().copied().any(names_a_cell)
}

fn is_flag(word: &str) -> bool {
    Rule::defined(&word.to_lowercase()).is_some_and(|rule| rule.is_flag())
}

/// Whether this line may begin a plain form.
pub(crate) fn is_heading(line: &str) -> bool {
    heading(line).is_some()
}

/// The kind, if `text` begins with its name and a size.
fn heading(text: &str) -> Option<Kind> {
    let mut words = text.trim_start().lines().next()?.split_whitespace();
    let kind = Kind::named(words.next()?)?;
    let size = words.next()?.split([';', '#']).next()?;
    // With a colon it is a game ID, and the word before it only a label.
    (starts_with_digit(size) && !size.contains(':')).then_some(kind)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.split_once('#').map_or(line, |(code, _)| code))
        .flat_map(|line| line.split(';'))
        .map(str::trim)
        .filter(|statement| !statement.is_empty())
}

fn read_statements(kind: Kind, statements: Vec<&str>) -> Parsed<Variant> {
    let (mut variant, mut rules) = read_heading(kind, statements[0])?;
    let needs_map = base(&variant) == Kind::Jigsaw;
    let is_row = |statement: &&str| {
        let mut marks = statement.chars().filter(|mark| !mark.is_whitespace());
        marks.all(|mark| mark.is_ascii_digit() || mark == '/' || BLANKS.contains(&mark))
            || needs_map && !names_a_cell(statement) && !is_flag(statement)
    };
    let (rows, stated): (Vec<&str>, Vec<&str>) = statements[1..].iter().copied().partition(is_row);
    let rows = rows.iter().flat_map(|rows| rows.split('/'));
    let mut rows = rows.map(str::trim).collect_vec();
    if needs_map {
        variant = take_map(&variant, &mut rows)?;
    }
    for statement in stated {
        rules.push(read_rule(&variant, statement)?);
    }
    variant = variant.with_rules(rules)?;
    if rows.is_empty() {
        return Ok(variant);
    }
    let givens = variant.structure().extent().parse(rows)?;
    Ok(variant.with_givens(givens.cells()))
}

/// Reads `killer 9`, `takuzu 8 repeats`, or a combination such as `jigsaw 9 diagonal antiknight`.
fn read_heading(kind: Kind, heading: &str) -> Parsed<(Variant, Vec<Rule>)> {
    let heading = heading.to_lowercase();
    let mut words = heading.split_whitespace().skip(1);
    let (written, mut kinds) = (words.next().unwrap_or_default(), vec![kind]);
    let (mut flags, mut repeats) = (Vec::new(), false);
    for word in words {
        match Kind::named(word) {
            Some(Kind::Sudoku) => {}
            Some(kind) => kinds.push(kind),
            None if kind == Kind::Takuzu && word == "repeats" => repeats = true,
            None if is_flag(word) => flags.push(word),
            None => refuse!("{word:?} cannot follow the size; {}", Rule::listed()),
        }
    }
    let sized = kinds.iter().find(|kind| BOXLESS.contains(kind));
    let blank = Variant::blank(&kinds, size(*sized.unwrap_or(&kind), written)?)?;
    let flags = flags.iter().map(|flag| blank.rule(flag, vec![], vec![]));
    let flags = flags.try_collect()?;
    Ok((blank.with_repeats(repeats), flags))
}

/// One number is a side. Two are a box, unless the kind has none or they can only mean the grid.
fn size(kind: Kind, text: &str) -> Parsed<Size> {
    let numbers: Option<Vec<usize>> = text.split(['x', 'X', '×']).map(number).collect();
    let has_boxes = !BOXLESS.contains(&kind);
    match numbers.as_deref() {
        Some(&[side]) => Ok(Size::Side(side)),
        Some(&[width, height]) if !has_boxes || width == height && width > LARGEST_SQUARE_BOX => {
            Ok(Size::Rectangle(width, height))
        }
        Some(&[rows, columns]) => BoxShape::new(rows, columns).map(Size::Boxes),
        _ => refuse!("{text:?} is not a size; write a side such as 9, or a box such as 2x3"),
    }
}

/// Takes a jigsaw's map from the start of `rows`, or failing that from their end.
fn take_map(blank: &Variant, rows: &mut Vec<&str>) -> Parsed<Variant> {
    let side = blank.structure().width;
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
    let (top, bottom) = (height(rows.first()), rows.len() - height(rows.last()));
    let (jigsaw, place) = match read(&rows[..top]) {
        Ok(jigsaw) => (jigsaw, 0..top),
        Err(error) => (read(&rows[bottom..]).or(Err(error))?, bottom..rows.len()),
    };
    rows.drain(place);
    Ok(jigsaw)
}

/// The labels in a row of a map: its words if it has one for each cell, or else its characters.
fn labels(row: &str, side: usize) -> Vec<&str> {
    let words = row.split_whitespace().collect_vec();
    let marks = Vec::from_iter(row.matches(|mark: char| !mark.is_whitespace()));
    let fits = |labels: &[&str]| labels.len() == side || labels.len() == side * side;
    if fits(&words) && !fits(&marks) {
        words
    } else {
        marks
    }
}

fn names_a_cell(statement: &str) -> bool {
    let last = statement.rsplit([' ', '\t', ',', ':', '=']).next();
    last.is_some_and(|name| name != statement && row_and_column(name).is_some())
}

/// Reads a statement such as `12: r1c1 r1c2` or `whisper 5: r1c1 r1c2`.
fn read_rule(variant: &Variant, statement: &str) -> Parsed<Rule> {
    let statement = statement.to_lowercase();
    let mut places = statement.match_indices('r').map(|(at, _)| at);
    let first_cell = || places.find(|at| starts_with_digit(&statement[at + 1..]));
    let end = statement.find([':', '=']).or_else(first_cell);
    let (clue, cells) = statement.split_at(end.unwrap_or(statement.len()));
    let cells = words(cells.trim_start_matches([':', '=']));
    let cells = cells.map(|name| read_cell(name, variant.structure()));
    let (cells, mut items) = (cells.try_collect()?, words(clue));
    let Some(word) = items.next() else {
        refuse!("{statement:?} is not a cage; write a clue and cells, as in `7: r1c1 r1c2`")
    };
    let numbers = match Rule::defined(word).filter(|rule| !rule.is_cage()) {
        Some(rule) => items.map(|item| read_numbers(item, rule.numbers)),
        None if starts_with_digit(word) => return variant.cage(cells, clue.trim()),
        None => refuse!("{word:?} is not a rule; {}", Rule::listed()),
    };
    variant.rule(word, numbers.flatten_ok().try_collect()?, cells)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',']).filter(|word| !word.is_empty())
}

/// Reads `5`, or `1-2` for a rule that takes pairs.
fn read_numbers(item: &str, takes: Numbers) -> Parsed<Vec<u128>> {
    let (count, wanted) = match takes {
        Numbers::Pairs => (2, "a pair such as 1-2"),
        _ => (1, "a number"),
    };
    match item.split('-').map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) if numbers.len() == count => Ok(numbers),
        _ => refuse!("{item:?} is not {wanted}"),
    }
}

fn row_and_column(name: &str) -> Option<[usize; 2]> {
    let (row, column) = name.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some([number(row)?, number(column)?])
}

pub(super) fn read_cell(name: &str, grid: &Structure) -> Parsed<usize> {
    let (width, height) = (grid.width, grid.height);
    match row_and_column(name) {
        Some([row, column]) if (1..=height).contains(&row) && (1..=width).contains(&column) => {
            Ok((row - 1) * width + column - 1)
        }
        _ => {
            refuse!("{name:?} is not a cell of this grid; they run from r1c1 to r{height}c{width}")
        }
    }
}

impl Variant {
    /// A cage with a clue such as `12` or `3/`.
    pub(super) fn cage(&self, cells: Vec<usize>, clue: &str) -> Parsed<Rule> {
        let (target, sign) = split_digits(clue);
        let sign = match (self.kind(), sign.trim()) {
            (Kind::Killer, "" | "+") => "",
            (Kind::Killer, _) => {
                refuse!("{clue:?} is not the sum of a killer cage; write a number such as 12")
            }
            (Kind::Calcudoku, "") if cells.len() == 1 => "+",
            (kind, "") if kind != Kind::Calcudoku => "",
            (_, "+") => "+",
            (_, "x" | "X" | "*" | "×") => "x",
            (_, "-" | "−") => "-",
            (_, "/" | "÷") => "/",
            _ => refuse!("{clue:?} is not a clue; write a number and then one of + - x /"),
        };
        match number(target) {
            Some(target) => self.rule(sign, vec![target], cells),
            None => refuse!("a cage needs a target from 1 to 2^128 - 1, not {target:?}"),
        }
    }

    /// The first statement of the plain form.
    fn heading(&self) -> String {
        let (rules, base) = (self.structure(), base(self));
        let kind = match self.kind() {
            Kind::Composed => base,
            kind => kind,
        };
        let is_plain = |shape: BoxShape| {
            let is_too_large = shape.rows() > LARGEST_SQUARE_BOX;
            BoxShape::for_side(rules.width) == Ok(shape) && (kind != Kind::Killer || is_too_large)
        };
        let mut heading = match rules.boxes {
            _ if kind == Kind::Takuzu => format!("{kind} {}x{}", rules.width, rules.height),
            Some(shape) if !is_plain(shape) => format!("{kind} {shape}"),
            _ => format!("{kind} {}", rules.width),
        };
        let flags = rules.rules.iter().rev().map(Rule::definition);
        let flags = flags.filter(|rule| rule.is_flag()).map(|rule| rule.word);
        let jigsaw = (base == Kind::Jigsaw).then_some("jigsaw");
        let repeats = (rules.lines == Lines::Balanced { distinct: false }).then_some("repeats");
        for word in jigsaw.into_iter().chain(flags).chain(repeats) {
            if word != kind.name() {
                heading.extend([" ", word]);
            }
        }
        heading
    }
}

/// The kind of a variant's grid, apart from its named rules.
fn base(variant: &Variant) -> Kind {
    let structure = variant.structure();
    match variant.kind() {
        _ if structure.lines != Lines::EachOnce => Kind::Takuzu,
        _ if structure.boxes.is_some() => Kind::Sudoku,
        Kind::Calcudoku | Kind::Composed if structure.regions.is_empty() => Kind::Calcudoku,
        _ => Kind::Jigsaw,
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stop = if f.alternate() { "\n" } else { "; " };
        let slash = if f.alternate() { "\n" } else { "/" };
        let (rules, side) = (self.structure(), self.structure().width);
        f.write_str(&self.heading())?;
        if base(self) == Kind::Jigsaw {
            let mut map = vec!['.'; side * side];
            for (region, &label) in rules.regions.iter().zip(LABELS) {
                region.iter().for_each(|&cell| map[cell] = label.into());
            }
            let rows = map.chunks(side).map(String::from_iter);
            write!(f, "{stop}{}", rows.format(slash))?;
        }
        for rule in rules.rules.iter().filter(|rule| !rule.cells().is_empty()) {
            let cells = rule.cells().iter().map(|&cell| cell_name(cell, side));
            write!(f, "{stop}{rule}: {}", cells.format(" "))?;
        }
        if self.givens().filled() > 0 {
            let givens = self.givens().text(rules.extent().lowest, slash);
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
    type Err = PuzzleError;

    fn from_str(text: &str) -> Parsed<Self> {
        match read(text).or_else(|| import(text.trim())) {
            Some(Ok(Puzzle::Variant(variant))) => Ok(variant),
            Some(Err(error)) => Err(error),
            _ => refuse!("this is not a variant; begin with its kind and size, such as `killer 9`"),
        }
    }
}
