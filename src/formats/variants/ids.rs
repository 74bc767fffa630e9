//! Other programs' one-line forms: the game IDs of Solo, Keen and Unruly, and the killer forums'.

use std::collections::BTreeMap;

use super::number;
use super::tatham::{self, Parameters};
use crate::puzzle::error::{Parsed, refuse};
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, Puzzle, Size, Variant, cell_name};

/// Reads a game ID, which may turn out to hold a classic puzzle; `None` if `text` does not look
/// like one.
pub(crate) fn import(text: &str) -> Option<Parsed<Puzzle>> {
    if let [size, flags, "k", cells] = text.splitn(4, ':').collect::<Vec<_>>()[..] {
        return Some(read_forum(size.parse().ok()?, flags, cells).map(Puzzle::from));
    }
    let (parameters, description) = tatham::split(text)?;
    if is_solo(&parameters, description) {
        return Some(read_solo(&parameters, description));
    }
    let variant = match (parameters.size, parameters.flags.as_str()) {
        ((width, Some(height)), flags @ ("" | "u")) => {
            read_unruly([width, height], flags.is_empty(), description)
        }
        ((side, None), "") => {
            // A numbered line such as `12:003020600…` is not an ID.
            let is_wall = |mark: char| mark == '_' || mark.is_ascii_lowercase();
            let (walls, clues) = description.split_once(',')?;
            let is_keen = walls.starts_with(is_wall) && tatham::split_digits(clues).0.is_empty();
            is_keen.then(|| read_keen(side, walls, clues))?
        }
        _ => return None,
    };
    Some(variant.map(Puzzle::from))
}

/// The size of a Solo ID and its side. One number means square boxes, or the side of a jigsaw.
fn solo_size(parameters: &Parameters) -> Parsed<(Size, usize)> {
    let (rows, columns) = parameters.size;
    let (rows, columns) = (length(rows)?, columns.map(length).transpose()?);
    if parameters.flags.contains('j') {
        let side = rows * columns.unwrap_or(1);
        return Ok((Size::Side(side), side));
    }
    let shape = BoxShape::new(rows, columns.unwrap_or(rows))?;
    Ok((Size::Boxes(shape), shape.side()))
}

fn length(text: &str) -> Parsed<usize> {
    match number(text) {
        Some(length @ 1..=MAX_SIDE) => Ok(length),
        _ => refuse!("{text:?} cannot be the length of a grid or a box"),
    }
}

fn is_solo(parameters: &Parameters, description: &str) -> bool {
    let has_rules = parameters.flags.contains(['k', 'x', 'j']);
    let fills_the_grid = || {
        solo_size(parameters)
            .is_ok_and(|(_, side)| tatham::number_grid(description, side * side, "").is_ok())
    };
    let is_digit = |mark: char| mark.is_ascii_digit();
    match parameters.size {
        // Unruly's IDs look alike, but hold only letters, and too few of them to fill this grid.
        (_, Some(_)) => {
            has_rules
                || description.contains(is_digit) && !parameters.flags.contains('u')
                || fills_the_grid()
        }
        // Before a run of digits, one number and some letters are only a label.
        (_, None) => {
            has_rules && description.contains(|mark: char| mark == '_' || mark.is_ascii_lowercase())
                || fills_the_grid()
        }
    }
}

/// Solo's `RxC:givens`. The flag `x` adds diagonals, `j` a jigsaw's walls, and `k` a killer's walls
/// and sums.
fn read_solo(parameters: &Parameters, description: &str) -> Parsed<Puzzle> {
    let (size, side) = solo_size(parameters)?;
    let kinds = parameters.flags.chars().map(|flag| match flag {
        'x' => Ok(Kind::Diagonal),
        'j' => Ok(Kind::Jigsaw),
        'k' => Ok(Kind::Killer),
        _ => refuse!("{flag:?} is not a flag of Solo that the bench takes; they are x, j and k"),
    });
    let kinds = kinds.collect::<Parsed<Vec<_>>>()?;
    let (is_jigsaw, is_killer) = (kinds.contains(&Kind::Jigsaw), kinds.contains(&Kind::Killer));
    let parts: Vec<_> = description.split(',').collect();
    if parts.len() != 1 + usize::from(is_jigsaw) + 2 * usize::from(is_killer) {
        refuse!(
            "a Solo ID is RxC:givens, then ,walls for a jigsaw (j), then ,walls,sums for a killer (k)"
        );
    }
    let mut variant = Variant::blank(&kinds, size)?;
    let givens = tatham::number_grid(parts[0], side * side, "givens")?.into_iter();
    let givens = givens.map(|given| match given as usize <= side {
        true => Ok(given as u8),
        false => refuse!("the given {given} is larger than the grid's side"),
    });
    let givens = givens.collect::<Parsed<Vec<_>>>()?;
    if is_jigsaw {
        variant = variant.with_regions(tatham::regions(parts[1], side)?)?;
    }
    if let [_, .., walls, sums] = parts[..] {
        variant = with_solo_cages(variant, walls, sums)?;
    }
    Ok(variant.with_givens(&givens).into())
}

fn with_solo_cages(killer: Variant, walls: &str, sums: &str) -> Parsed<Variant> {
    let side = killer.givens().width();
    let sums = tatham::number_grid(sums, side * side, "sums")?;
    let cage = |cells: Vec<usize>| {
        let clues = cells.iter().map(|&cell| sums[cell]).filter(|&sum| sum != 0);
        match clues.collect::<Vec<_>>()[..] {
            [clue] => killer.rule("", vec![clue.into()], cells),
            ref clues => refuse!(
                "wrong number of clues: the cage at {} has {} sums, not one",
                cell_name(cells[0], side),
                clues.len()
            ),
        }
    };
    let cages = tatham::regions(walls, side)?.into_iter().map(cage);
    let cages = cages.collect::<Parsed<_>>()?;
    killer.with_rules(cages)
}

/// The forums' `3x3::k:` and, for each cell, 256 times its cage's sum plus its cage's number.
fn read_forum(shape: BoxShape, flags: &str, cells: &str) -> Parsed<Variant> {
    let kinds: &[_] = match flags {
        "" => &[Kind::Killer],
        "d" => &[Kind::Killer, Kind::Diagonal],
        _ => refuse!("the flags {flags:?} ask for unknown rules; only d, for diagonals, is taken"),
    };
    let (killer, side) = (Variant::blank(kinds, shape)?, shape.side());
    let codes: Vec<_> = cells.split_terminator(':').collect();
    if codes.len() != shape.cells() {
        let (found, due) = (codes.len(), shape.cells());
        refuse!("wrong number of clues: this killer has {found} numbers for its {due} cells");
    }
    let mut cages = BTreeMap::new();
    for (cell, code) in codes.into_iter().enumerate() {
        let name = cell_name(cell, side);
        let (clue, cage) = match number::<u32>(code) {
            Some(code @ 256..) => (code / 256, code % 256),
            // A cell with no sum is in no cage.
            Some(_) => continue,
            None => refuse!("{code:?}, given for {name}, is not a number"),
        };
        let (sum, cells) = cages.entry(cage).or_insert((clue, Vec::new()));
        if *sum != clue {
            let first = cell_name(cells[0], side);
            refuse!("{first} and {name} are in one cage but give it the sums {sum} and {clue}");
        }
        cells.push(cell);
    }
    let cage = |(sum, cells): (u32, _)| killer.rule("", vec![sum.into()], cells);
    let cages = cages.into_values().map(cage).collect::<Parsed<_>>()?;
    killer.with_rules(cages)
}

/// Keen's `N:walls,clues`.
fn read_keen(side: &str, walls: &str, clues: &str) -> Parsed<Variant> {
    let calcudoku = Variant::blank(&[Kind::Calcudoku], length(side)?)?;
    let regions = tatham::regions(walls, calcudoku.givens().width())?;
    let clues: Vec<_> = tatham::marks(clues).collect();
    if clues.len() != regions.len() {
        let (clues, cages) = (clues.len(), regions.len());
        refuse!("wrong number of clues: the walls make {cages} cages, but there are {clues} clues");
    }
    let cages = regions
        .into_iter()
        .zip(clues)
        .map(|(cells, (letter, target))| {
            let sign = match letter {
                'a' => "+",
                'm' => "x",
                's' => "-",
                'd' => "/",
                _ => refuse!("{letter:?} is not an operation of a Keen ID; they are a, s, m and d"),
            };
            calcudoku.cage(cells, target, sign)
        });
    let cages = cages.collect::<Parsed<_>>()?;
    calcudoku.with_rules(cages)
}

/// Unruly's `WxH[u]:letters`.
fn read_unruly([width, height]: [&str; 2], repeats: bool, letters: &str) -> Parsed<Variant> {
    let takuzu = Variant::blank(
        &[Kind::Takuzu],
        Size::Rectangle(length(width)?, length(height)?),
    )?;
    let cells = takuzu.givens().cells().len();
    let mut givens = Vec::new();
    for letter in letters.chars() {
        let (skipped, digit) = match letter {
            'z' | 'Z' => (25, None),
            'a'..='y' => (letter as usize - 'a' as usize, Some(1)),
            'A'..='Y' => (letter as usize - 'A' as usize, Some(2)),
            _ => refuse!("{letter:?} has no meaning in an Unruly ID, which holds only letters"),
        };
        givens.resize(givens.len() + skipped, 0);
        givens.extend(digit);
        if givens.len() > cells + 1 {
            refuse!("the letters of this Unruly ID run past the grid's {cells} cells");
        }
    }
    // The last letter lands just past the grid.
    if givens.len() <= cells {
        refuse!("the letters of this Unruly ID stop short of the grid's {cells} cells");
    }
    let takuzu = if repeats {
        takuzu.with_repeats()
    } else {
        takuzu
    };
    Ok(takuzu.with_givens(&givens[..cells]))
}
