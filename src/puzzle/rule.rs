//! A named rule as one puzzle uses it.

use std::fmt;

use itertools::Itertools;

use super::named::{Cells, Definition, Numbers, RULES};
use super::{Constraint, Lines, Parsed, Structure, Variant, refuse};

/// A flag, cage or line of a puzzle. It is displayed as the plain form writes it before the colon:
/// `antiknight`, `12x` or `whisper 5`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    /// Its place in the table.
    row: usize,
    cells: Vec<usize>,
    numbers: Vec<u128>,
}

impl Variant {
    /// The rule called `word`, on cells that are in this grid. It refuses what would make no sense.
    pub(crate) fn rule(&self, word: &str, numbers: Vec<u128>, cells: Vec<usize>) -> Parsed<Rule> {
        // One digit is its own sum and its own product, and such a cage has one spelling.
        let is_lone_product = word == "x" && cells.len() == 1;
        let (word, grid) = (if is_lone_product { "+" } else { word }, self.structure());
        let Some(row) = RULES.iter().position(|rule| rule.word == word) else {
            refuse!("{word:?} is not a rule; {}", Rule::listed());
        };
        let mut rule = Rule {
            row,
            cells,
            numbers,
        };
        rule.check_grid(grid)?;
        rule.tidy_numbers(grid)?;
        rule.tidy_cells(grid.width)?;
        Ok(rule)
    }
}

impl Rule {
    /// The row of the table for a word.
    pub(crate) fn defined(word: &str) -> Option<&'static Definition> {
        RULES.iter().find(|rule| rule.word == word)
    }

    /// Every word, for a message.
    pub(crate) fn listed() -> String {
        let words = |is_flag| {
            let named = RULES.iter().filter(|rule| !rule.is_cage());
            let named = named.filter(|rule| rule.is_flag() == is_flag);
            named.map(|rule| rule.word).join(", ")
        };
        format!(
            "the flags, which follow the size, are {}; the rules for cells are {}, and cages \
             such as `15: r1c1 r1c2`",
            words(true),
            words(false)
        )
    }

    /// Its cells, numbered from 0 in reading order. A flag has none.
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }

    /// Whether it is the cage of a killer or a calcudoku.
    pub fn is_cage(&self) -> bool {
        self.definition().is_cage()
    }

    pub(crate) fn definition(&self) -> &'static Definition {
        &RULES[self.row]
    }

    pub(crate) fn numbers(&self) -> &[u128] {
        &self.numbers
    }

    /// The primitives that it stands for.
    pub(crate) fn constraints(&self, grid: &Structure) -> Vec<Constraint> {
        (self.definition().expand)(grid, &self.numbers, &self.cells)
    }

    /// Its text as far as its first cell, which tells it from the others of its name.
    pub(crate) fn title(&self, width: usize) -> String {
        let noun = if self.is_cage() { "cage " } else { "" };
        match self.cells.first() {
            Some(&cell) => format!("{noun}{self} at {}", cell_name(cell, width)),
            None => self.to_string(),
        }
    }

    /// Puzzles list their flags, then their cages by their first cells, and then the rest.
    pub(super) fn sort_key(&self) -> (bool, Option<usize>, Self) {
        let is_line = !self.is_cage() && !self.definition().is_flag();
        (is_line, self.is_cage().then(|| self.cells[0]), self.clone())
    }

    fn check_grid(&self, grid: &Structure) -> Parsed<()> {
        let (definition, side) = (self.definition(), grid.width);
        if grid.lines != Lines::EachOnce && (definition.is_flag() || definition.is_cage()) {
            refuse!("a takuzu takes no flags or cages, so it cannot have `{self}`");
        }
        match definition.word {
            "hyper" if side.isqrt().pow(2) != side => {
                refuse!("a hyper Sudoku has square windows, so its side is a square, not {side}")
            }
            "disjoint" if grid.boxes.is_none() => refuse!("`disjoint` needs a grid with boxes"),
            _ => Ok(()),
        }
    }

    fn tidy_numbers(&mut self, grid: &Structure) -> Parsed<()> {
        let (definition, count) = (self.definition(), self.numbers.len());
        let (fits, wanted) = match definition.numbers {
            Numbers::None => (count == 0, "no number"),
            Numbers::One => (count == 1, "one number"),
            Numbers::Target => (count == 1 && self.numbers[0] > 0, "a target from 1 up"),
            Numbers::Digits => (count > 0, "some digits, as in `1 3 5`"),
            Numbers::Pairs => (count > 0 && count % 2 == 0, "pairs, as in `1-2 2-1`"),
        };
        if !fits {
            refuse!("the {} takes {wanted}", self.title(grid.width));
        }
        let size = match definition.numbers {
            Numbers::Digits => 1,
            Numbers::Pairs => 2,
            _ => return Ok(()),
        };
        let extent = grid.extent();
        let (lowest, highest) = (extent.lowest.into(), extent.label(extent.digits).into());
        let digits = lowest..=highest;
        if let Some(number) = self.numbers.iter().find(|number| !digits.contains(*number)) {
            let word = definition.word;
            refuse!("`{word}` lists {number}, but the digits run from {lowest} to {highest}");
        }
        let items = self.numbers.chunks(size).sorted().dedup();
        self.numbers = items.flatten().copied().collect();
        Ok(())
    }

    fn tidy_cells(&mut self, width: usize) -> Parsed<()> {
        let (takes, count) = (self.definition().cells, self.cells.len());
        let (fits, wanted) = match takes {
            Cells::Grid => (count == 0, "no cells; write it after the size"),
            Cells::Set => (count >= 1, "some cells, as in `r1c1 r1c2`"),
            Cells::Two => (count == 2, "two cells"),
            Cells::List | Cells::Path => (count >= 2, "two cells or more"),
        };
        if !fits {
            refuse!("the {} takes {wanted}", self.title(width));
        }
        let repeated = match takes {
            Cells::Path => (self.cells.array_windows()).find_map(|[a, b]| (a == b).then_some(a)),
            _ => self.cells.iter().duplicates().next(),
        };
        if let Some(&cell) = repeated {
            let (title, cell) = (self.title(width), cell_name(cell, width));
            refuse!("the {title} lists {cell} twice");
        }
        if matches!(takes, Cells::Set | Cells::Two) {
            self.cells.sort_unstable();
        }
        Ok(())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Definition { word, numbers, .. } = self.definition();
        if *numbers == Numbers::Target {
            return write!(f, "{}{word}", self.numbers.iter().format(" "));
        }
        f.write_str(word)?;
        let size = if *numbers == Numbers::Pairs { 2 } else { 1 };
        let mut items = self.numbers.chunks(size);
        items.try_for_each(|item| write!(f, " {}", item.iter().format("-")))
    }
}

/// A cell as the plain form writes it.
pub(crate) fn cell_name(cell: usize, width: usize) -> String {
    format!("r{}c{}", cell / width + 1, cell % width + 1)
}
