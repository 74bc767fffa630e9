//! The parts that the game IDs of Simon Tatham's puzzle collection have in common.

use super::{number, split_digits};
use crate::puzzle::{Parsed, neighbours, refuse};

/// A game ID, in its parts.
pub(super) struct Id<'a> {
    /// The number, or the two numbers around an `x`.
    pub size: (&'a str, Option<&'a str>),
    /// The letters after the size, without those that only guide the game's generator.
    pub flags: String,
    /// What follows the colon.
    pub description: &'a str,
}

/// The parts of `text`, if it has the shape of an ID.
pub(super) fn split(text: &str) -> Option<Id<'_>> {
    let (parameters, description) = text.split_once(':')?;
    let (first, rest) = split_digits(parameters);
    let (size, flags) = match rest.strip_prefix('x').map(split_digits) {
        Some((second, flags)) if !second.is_empty() => ((first, Some(second)), flags),
        _ => ((first, None), rest),
    };
    let is_flag = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_mark = |byte: u8| byte.is_ascii_alphanumeric() || b"_,".contains(&byte);
    let fits = flags.bytes().all(is_flag) && description.bytes().all(is_mark);
    (fits && !first.is_empty() && !description.is_empty()).then(|| Id {
        size,
        flags: rule_flags(flags),
        description,
    })
}

/// Drops a difficulty (`d` and a letter), Solo's symmetries (`a`, `r2`, `m8`, `md2`) and Keen's `m`.
fn rule_flags(flags: &str) -> String {
    let (mut kept, mut marks) = (String::new(), marks(flags));
    while let Some((mark, digits)) = marks.next() {
        match mark {
            'd' if digits.is_empty() => drop(marks.next()),
            'd' | 'a' | 'r' | 'm' => {}
            _ => kept.push(mark),
        }
    }
    kept
}

/// Each mark of `text` with the digits that follow it.
pub(super) fn marks(mut text: &str) -> impl Iterator<Item = (char, &str)> {
    std::iter::from_fn(move || {
        let mark = text.chars().next()?;
        let digits;
        (digits, text) = split_digits(&text[mark.len_utf8()..]);
        Some((mark, digits))
    })
}

/// A number for each of `cells` cells, with 0 for a blank. `what` names them in errors.
pub(super) fn number_grid(text: &str, cells: usize, what: &str) -> Parsed<Vec<u32>> {
    let (first, rest) = split_digits(text);
    let mut grid = Vec::new();
    for (mark, digits) in [('_', first)].into_iter().chain(marks(rest)) {
        match mark {
            '_' => {}
            'a'..='z' => grid.resize(grid.len() + (mark as usize - 'a' as usize + 1), 0),
            _ => refuse!("{mark:?} has no meaning among the {what} of a game ID"),
        }
        if !digits.is_empty() {
            let Some(value) = number(digits) else {
                refuse!("{digits} is too large for one of the {what}");
            };
            grid.push(value);
        }
        if grid.len() > cells {
            refuse!("the {what} of this game ID run past the grid's {cells} cells");
        }
    }
    if grid.len() < cells {
        let found = grid.len();
        refuse!("the {what} of this game ID cover {found} of the grid's {cells} cells");
    }
    Ok(grid)
}

/// The regions that a wall string cuts a square into, in the order of their first cells.
pub(super) fn regions(walls: &str, side: usize) -> Parsed<Vec<Vec<usize>>> {
    let walled = read_walls(walls, 2 * side * (side - 1))?;
    let is_open = |one: usize, other: usize| {
        let (row, column) = (one.min(other) / side, one.min(other) % side);
        if one / side == other / side {
            !walled[row * (side - 1) + column]
        } else {
            !walled[(side + column) * (side - 1) + row]
        }
    };
    let (mut seen, mut regions) = (vec![false; side * side], Vec::new());
    while let Some(first) = seen.iter().position(|&is_seen| !is_seen) {
        let (mut region, mut pending) = (Vec::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            if !std::mem::replace(&mut seen[cell], true) {
                region.push(cell);
                pending.extend(neighbours(cell, side).filter(|&next| is_open(cell, next)));
            }
        }
        region.sort_unstable();
        regions.push(region);
    }
    Ok(regions)
}

/// Whether each gap has a wall. The string ends with one wall more, which is in no gap.
fn read_walls(text: &str, gaps: usize) -> Parsed<Vec<bool>> {
    let mut walled = Vec::new();
    for (mark, repeats) in marks(text) {
        let open = match mark {
            '_' => 0,
            'a'..='x' => mark as usize - 'a' as usize + 1,
            'y' | 'z' => refuse!(
                "the walls hold {mark:?}, which Tatham's programs read in different ways; \
                 type this puzzle in the plain form"
            ),
            _ => refuse!("{mark:?} has no meaning among the walls of a game ID"),
        };
        let repeats = match repeats {
            "" => 1,
            digits => number(digits).unwrap_or(usize::MAX),
        };
        for _ in 0..repeats {
            walled.resize(walled.len() + open, false);
            walled.push(true);
            if walled.len() > gaps + 1 {
                refuse!("the walls of this game ID run past the grid's {gaps} gaps between cells");
            }
        }
    }
    if walled.len() <= gaps {
        refuse!("the walls of this game ID stop short of the grid's {gaps} gaps between cells");
    }
    Ok(walled)
}
