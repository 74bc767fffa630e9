//! Other programs' one-line forms: the game IDs of Solo, Keen and Unruly, and the killer forums'.

use std::collections::BTreeMap;

use super::tatham::{self, Id};
use super::{number, split_digits};
use crate::puzzle::{BoxShape, Kind, MAX_SIDE, Parsed, Puzzle, Size, Variant, cell_name, refuse};

/// The game ID in a word, and its puzzle. The other fields of a table's row may stand around it.
pub(crate) fn game_id(word: &str) -> Option<(&str, Parsed<Puzzle>)> {
    let (size, description) = word.split_once(':')?;
    // A time, or a label before a puzzle in digits, is no game.
    let first = description.split([',', ':']).next()?;
    if !first.is_empty() && first.bytes().all(|byte| b"0123456789.-".contains(&byte)) {
        return None;
    }
    let id = &word[size.rfind(',').map_or(0, |comma| comma + 1)..];
    // An ID has at most four parts.
    let ends = id.match_indices(',').map(|(end, _)| end).chain([id.len()]);
    let readings = ends.take(4).filter_map(|end| import(&id[..end]));
    Some((id, readings.reduce(|first, next| first.or(next))?))
}

/// Reads a game ID, which may turn out to hold a classic puzzle; `None` if `text` does not look
/// like one.
pub(super) fn import(text: &str) -> Option<Parsed<Puzzle>> {
    if let [size, flags, "k", cells] = text.splitn(4, ':').collect::<Vec<_>>()[..] {
        return Some(read_forum(size.parse().ok()?, flags, cells).map(Puzzle::from));
    }
    let id = tatham::split(text)?;
    let variant = match (id.size, id.flags.as_str()) {
        _ if is_solo(&id) => read_solo(&id),
        ((width, Some(height)), "" | "u") => read_unruly(width, height, &id),
        ((side, None), "") => {
            // A numbered line such as `12:003020600…` is not an ID.
            let (walls, clues) = id.description.split_once(',')?;
            let is_keen = walls.starts_with(is_wall) && split_digits(clues).0.is_empty();
            is_keen.then(|| read_keen(side, walls, clues))?
        }
        _ => return None,
    };
    Some(variant.map(Puzzle::from))
}

fn is_wall(mark: char) -> bool {
    mark == '_' || mark.is_ascii_lowercase()
}

fn length(text: &str) -> Parsed<usize> {
    match number(text) {
        Some(length @ 1..=MAX_SIDE) => Ok(length),
        _ => refuse!("{text:?} cannot be the length of a grid or a box"),
    }
}

/// The size of a Solo ID and its side. One number means square boxes, or the side of a jigsaw.
fn solo_size(id: &Id) -> Parsed<(Size, usize)> {
    let (rows, columns) = (length(id.size.0)?, id.size.1.map(length).transpose()?);
    if id.flags.contains('j') {
        let side = rows * columns.unwrap_or(1);
        return Ok((Size::Side(side), side));
    }
    let shape = BoxShape::new(rows, columns.unwrap_or(rows))?;
    Ok((Size::Boxes(shape), shape.side()))
}

fn is_solo(id: &Id) -> bool {
    let (text, has_rules) = (id.description, id.flags.contains(['k', 'x', 'j']));
    let is_marked = match id.size {
        // Unruly's IDs look alike, but hold only letters, and too few of them to fill this grid.
        (_, Some(_)) => has_rules || text.contains(char::is_numeric) && !id.flags.contains('u'),
        // Before a run of digits, one number and some letters are only a label.
        (_, None) => has_rules && text.contains(is_wall),
    };
    let is_filled = |(_, side)| tatham::number_grid(text, side * side, "").is_ok();
    is_marked || solo_size(id).is_ok_and(is_filled)
}

/// Solo's `RxC:givens`. The flag `x` adds diagonals, `j` a jigsaw's walls, and `k` a killer's walls
/// and sums.
fn read_solo(id: &Id) -> Parsed<Variant> {
    let (size, side) = solo_size(id)?;
    let kinds = id.flags.chars().map(|flag| match flag {
        'x' => Ok(Kind::Diagonal),
        'j' => Ok(Kind::Jigsaw),
        'k' => Ok(Kind::Killer),
        _ => refuse!("{flag:?} is not a flag of Solo that the bench takes; they are x, j and k"),
    });
    let kinds = kinds.collect::<Parsed<Vec<_>>>()?;
    let (is_jigsaw, is_killer) = (kinds.contains(&Kind::Jigsaw), kinds.contains(&Kind::Killer));
    let parts: Vec<_> = id.description.split(',').collect();
    if parts.len() != 1 + usize::from(is_jigsaw) + 2 * usize::from(is_killer) {
        refuse!(
            "a Solo ID is RxC:givens, then ,walls for a jigsaw (j), then ,walls,sums for a killer (k)"
        );
    }
    let mut variant = Variant::blank(&kinds, size)?;
    let givens = tatham::number_grid(parts[0], side * side, "givens")?;
    if let Some(given) = givens.iter().find(|&&given| given as usize > side) {
        refuse!("the given {given} is larger than the grid's side");
    }
    if is_jigsaw {
        variant = variant.with_regions(tatham::regions(parts[1], side)?)?;
    }
    if let [_, .., walls, sums] = parts[..] {
        let (sums, mut cages) = (tatham::number_grid(sums, side * side, "sums")?, Vec::new());
        for cells in tatham::regions(walls, side)? {
            let clues = cells.iter().map(|&cell| u128::from(sums[cell]));
            let clues = Vec::from_iter(clues.filter(|&sum| sum != 0));
            if clues.len() != 1 {
                let (first, count) = (cell_name(cells[0], side), clues.len());
                refuse!("wrong number of clues: the cage at {first} has {count} sums, not one");
            }
            cages.push(variant.rule("", clues, cells)?);
        }
        variant = variant.with_rules(cages)?;
    }
    Ok(variant.with_givens(&Vec::from_iter(givens.iter().map(|&given| given as u8))))
}

/// The forums' `3x3::k:` and, for each cell, 256 times its cage's sum plus its cage's number.
fn read_forum(shape: BoxShape, flags: &str, cells: &str) -> Parsed<Variant> {
    let kinds: &[_] = match flags {
        "" => &[Kind::Killer],
        "d" => &[Kind::Killer, Kind::Diagonal],
        _ => refuse!("the flags {flags:?} ask for unknown rules; only d, for diagonals, is taken"),
    };
    let (killer, side) = (Variant::blank(kinds, Size::Boxes(shape))?, shape.side());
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
    let calcudoku = Variant::blank(&[Kind::Calcudoku], Size::Side(length(side)?))?;
    let regions = tatham::regions(walls, calcudoku.givens().width())?;
    let clues: Vec<_> = tatham::marks(clues).collect();
    if clues.len() != regions.len() {
        let (clues, cages) = (clues.len(), regions.len());
        refuse!("wrong number of clues: the walls make {cages} cages, but there are {clues} clues");
    }
    let mut cages = Vec::new();
    for (cells, (letter, target)) in regions.into_iter().zip(clues) {
        let sign = match letter {
            'a' => "+",
            'm' => "x",
            's' => "-",
            'd' => "/",
            _ => refuse!("{letter:?} is not an operation of a Keen ID; they are a, s, m and d"),
        };
        cages.push(calcudoku.cage(cells, &format!("{target}{sign}"))?);
    }
    calcudoku.with_rules(cages)
}

/// Unruly's `WxH[u]:letters`.
fn read_unruly(width: &str, height: &str, id: &Id) -> Parsed<Variant> {
    let size = Size::Rectangle(length(width)?, length(height)?);
    let takuzu = Variant::blank(&[Kind::Takuzu], size)?.with_repeats(id.flags.is_empty());
    let cells = takuzu.givens().cells().len();
    let mut givens = Vec::new();
    for letter in id.description.chars() {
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
    Ok(takuzu.with_givens(&givens[..cells]))
}
