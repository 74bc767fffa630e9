//! A row of a grid, while the grid is gathered.

use super::cells::{self, Cell, NOTHING, Spacing, Symbol, is_bar};
use super::line::Line;

#[derive(Clone, Debug)]
pub(super) struct GridRow {
    pub cells: Vec<Cell>,
    pub spacing: Spacing,
    /// The line, if bars are drawn on it.
    pub art: Option<Line>,
    /// How many empty lines and rules are above it.
    pub gap: usize,
    pub heading: Heading,
}

/// What stands above a record.
#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    pub title: Option<String>,
    /// Numbers on lines of their own, each with its line: a side, an order, a count or an index.
    pub numbers: Vec<(u64, i64)>,
}

impl Heading {
    /// The box side, if the numbers may be the head of the order format.
    pub fn order(&self) -> Option<usize> {
        match self.numbers[..] {
            [(_, order @ 2..), _] => Some(order as usize),
            _ => None,
        }
    }

    pub fn states_side(&self, side: usize) -> bool {
        self.order().is_some_and(|order| order * order == side)
            || self
                .numbers
                .last()
                .is_some_and(|&(_, number)| number == side as i64)
    }
}

impl GridRow {
    pub fn new(cells: Vec<Cell>, spacing: Spacing) -> Self {
        Self {
            cells,
            spacing,
            art: None,
            gap: 0,
            heading: Heading::default(),
        }
    }

    pub fn of_line(line: &Line) -> Self {
        let (cells, spacing) = cells::cut(line, line.all());
        let has_bars = line.plain.iter().any(|&byte| is_bar(byte));
        Self {
            art: has_bars.then(|| line.clone()),
            ..Self::new(cells, spacing)
        }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Whether it may be no row at all: an empty row of a sheet, or a rule of dashes.
    pub fn is_hollow(&self) -> bool {
        let mut symbols = self.cells.iter().map(|cell| cell.symbol);
        symbols.all(|symbol| matches!(symbol, Symbol::Blank(NOTHING | b'-' | b'_' | b'*')))
    }

    /// The cells between one bar and the next, if that is the same all along.
    pub fn box_width(&self) -> Option<usize> {
        let line = self.art.as_ref()?;
        let mut groups = self.cells.chunk_by(|left, right| {
            let between = line
                .plain
                .get(left.index - line.indent..right.index - line.indent);
            !between.is_some_and(|between| between.iter().any(|&byte| is_bar(byte)))
        });
        let width = groups.next()?.len();
        groups.all(|group| group.len() == width).then_some(width)
    }
}

/// The rows that are surely rows.
pub(super) fn solid(rows: &[GridRow]) -> impl DoubleEndedIterator<Item = &GridRow> + Clone {
    rows.iter().filter(|row| !row.is_hollow())
}

/// The commonest width, and of equally common ones the first met.
pub(super) fn usual_width<'a>(rows: impl Iterator<Item = &'a GridRow>) -> Option<usize> {
    let mut tally: Vec<(usize, usize)> = Vec::new();
    for row in rows {
        match tally.iter_mut().find(|(width, _)| *width == row.width()) {
            Some((_, uses)) => *uses += 1,
            None => tally.push((row.width(), 1)),
        }
    }
    let commonest = tally.into_iter().rev().max_by_key(|&(_, uses)| uses);
    commonest.map(|(width, _)| width)
}

/// Keeps the rows that pass a test. Each of the others widens the gap above the next.
pub(super) fn keep(rows: &mut Vec<GridRow>, mut is_kept: impl FnMut(usize, &GridRow) -> bool) {
    let (mut index, mut gap, mut heading) = (0, 0, None);
    rows.retain_mut(|row| {
        let is_kept = is_kept(index, row);
        index += 1;
        if is_kept {
            row.gap += std::mem::take(&mut gap);
            let above: Heading = heading.take().unwrap_or_default();
            row.heading.title = row.heading.title.take().or(above.title);
            row.heading.numbers.extend(above.numbers);
        } else {
            gap += row.gap + 1;
            heading.get_or_insert(std::mem::take(&mut row.heading));
        }
        is_kept
    });
}
