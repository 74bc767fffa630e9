//! Killer Sudoku: the classic rules, and cages with a sum and no repeated digit.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::cages::{Cage, Cages, MAX_SIDE, cell_name};
use super::text::{self, number};
use super::{Kind, Parsed, Rules, VariantError, all_differ, refuse, tatham};
use crate::puzzle::{Board, BoxShape, Contents, Grid, Puzzle, Rule, Sudoku};
use crate::rng::Rng;

pub(super) const KIND: Kind = Kind {
    name: "killer",
    aliases: &[],
    usual_side: 9,
    largest_generated: 16,
    blank,
    import,
};

struct Killer {
    shape: BoxShape,
    cages: Cages<u32>,
}

impl Killer {
    fn with(&self, cages: Cages<u32>) -> Arc<dyn Rules> {
        Arc::new(Self { cages, ..*self })
    }

    fn uncaged(shape: BoxShape) -> Parsed<Self> {
        let side = text::side(&shape.side().to_string(), KIND.name, 4..=MAX_SIDE)?;
        let cages = Cages::none(side);
        Ok(Self { shape, cages })
    }
}

impl Rules for Killer {
    fn board(&self) -> Board {
        Board::square(self.shape.side())
    }

    fn box_shape(&self) -> Option<BoxShape> {
        Some(self.shape)
    }

    fn with_clues(&self, statements: &[&str]) -> Parsed<Arc<dyn Rules>> {
        let sum = |clue: &str, _: &[usize]| match number(clue.trim_end_matches('+')) {
            Some(sum @ 1..) => Ok(sum),
            _ => refuse!("{clue:?} is not the sum of a killer cage; write a number such as 12"),
        };
        Ok(self.with(Cages::read(self.shape.side(), statements, sum)?))
    }

    fn allow(&self, grid: &Grid) -> bool {
        Sudoku::empty(self.shape).is_solved_by(grid)
            && self.cages.iter().all(|cage| {
                let sum: u32 = cage.digits(grid).map(u32::from).sum();
                sum == cage.clue && all_differ(cage.digits(grid))
            })
    }

    fn rules(&self) -> Vec<Rule> {
        let mut rules = self.shape.rules();
        for cage in self.cages.iter() {
            rules.push(Rule::Distinct(cage.cells.clone()));
            rules.push(Rule::Holds {
                cells: cage.cells.clone(),
                contents: Contents::Sum(cage.clue.into()),
                copies: 1,
            });
        }
        // The usual trace of a typing slip.
        let side = self.shape.side() as u64;
        let due = side * side * (side + 1) / 2;
        let total: u64 = self.cages.iter().map(|cage| u64::from(cage.clue)).sum();
        if total != 0 && total != due {
            let reason = format!("the cage sums add up to {total}, but a full grid's to {due}");
            rules.push(Rule::Impossible(reason));
        }
        rules
    }

    fn redrawn(
        &self,
        solution: &Grid,
        around: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Arc<dyn Rules>> {
        let digit = |cell: &usize| u32::from(solution.cells()[*cell]);
        let is_new = |cage: &[usize], cell| cage.iter().all(|other| digit(other) != digit(&cell));
        let sum = |cage: &[usize], _: &mut Rng| cage.iter().map(digit).sum();
        Some(self.with(self.cages.redrawn(around, rng, is_new, sum)))
    }
}

impl fmt::Display for Killer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.shape, self.cages)
    }
}

fn blank(words: &[&str]) -> Parsed<Arc<dyn Rules>> {
    let [size] = words else {
        refuse!("begin with the side or the box alone, as in `killer 9` or `killer 2x3`");
    };
    let shape = number(size).map_or_else(|| size.parse(), BoxShape::for_side);
    Ok(Arc::new(Killer::uncaged(shape.map_err(explained)?)?))
}

fn explained(error: impl fmt::Display) -> VariantError {
    VariantError(error.to_string())
}

fn import(text: &str) -> Option<Parsed<Puzzle>> {
    if let [size, flags, "k", cells] = text.splitn(4, ':').collect::<Vec<_>>()[..] {
        return Some(read_forum(size.parse().ok()?, flags, cells));
    }
    let (parameters, description) = tatham::split(text)?;
    let flags = parameters.flags;
    let (rows, Some(columns)) = parameters.size else {
        // Solo writes the size of a jigsaw as one number.
        return flags.contains('j').then(|| Err(other_rules(flags)));
    };
    let shape = format!("{rows}x{columns}").parse::<BoxShape>();
    // Unruly's IDs look alike, but hold only letters, and too few of them to fill this grid.
    let is_solo = flags.contains(['k', 'x', 'j'])
        || description.contains(|mark: char| mark.is_ascii_digit()) && !flags.contains('u')
        || shape
            .as_ref()
            .is_ok_and(|shape| tatham::number_grid(description, shape.cells(), "").is_ok());
    is_solo.then(|| read_solo(shape.map_err(explained)?, flags, description))
}

fn other_rules(flags: &str) -> VariantError {
    explained(format_args!(
        "the flags {flags:?} ask for rules that are not supported, such as diagonals or a jigsaw"
    ))
}

/// Solo's `RxC:givens` and `RxCk:givens,walls,sums`.
fn read_solo(shape: BoxShape, flags: &str, description: &str) -> Parsed<Puzzle> {
    let read_givens = |givens| {
        let numbers = tatham::number_grid(givens, shape.cells(), "givens")?.into_iter();
        let digits = numbers.map(|given| match u8::try_from(given) {
            Ok(digit) => Ok(digit),
            Err(_) => refuse!("the given {given} is larger than the grid's side"),
        });
        Sudoku::new(shape, &digits.collect::<Parsed<Vec<_>>>()?).map_err(explained)
    };
    let (givens, walls, sums) = match (flags, &description.split(',').collect::<Vec<_>>()[..]) {
        ("", &[givens]) => return Ok(read_givens(givens)?.into()),
        ("k", &[givens, walls, sums]) => (read_givens(givens)?, walls, sums),
        ("" | "k", _) => refuse!("a Solo ID is RxC:givens, or RxCk:givens,walls,sums for a killer"),
        _ => return Err(other_rules(flags)),
    };
    let (killer, side) = (Killer::uncaged(shape)?, shape.side());
    let sums = tatham::number_grid(sums, shape.cells(), "sums")?;
    let cage = |cells: Vec<usize>| {
        let clues = cells.iter().map(|&cell| sums[cell]).filter(|&sum| sum != 0);
        match clues.collect::<Vec<_>>()[..] {
            [clue] => Ok(Cage { clue, cells }),
            ref clues => refuse!(
                "wrong number of clues: the cage at {} has {} sums, not one",
                cell_name(cells[0], side),
                clues.len()
            ),
        }
    };
    let cages = tatham::regions(walls, side)?.into_iter().map(cage);
    let rules = killer.with(Cages::new(side, cages.collect::<Parsed<_>>()?)?);
    Ok(KIND.variant(rules, givens.givens().cells()).into())
}

/// The forums' `3x3::k:` and, for each cell, 256 times its cage's sum plus its cage's number.
fn read_forum(shape: BoxShape, flags: &str, cells: &str) -> Parsed<Puzzle> {
    if !flags.is_empty() {
        return Err(other_rules(flags));
    }
    let (killer, side) = (Killer::uncaged(shape)?, shape.side());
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
            Some(_) => refuse!("a cage is missing: the number for {name}, {code}, holds no sum"),
            None => refuse!("{code:?}, given for {name}, is not a number"),
        };
        let cells = Vec::new();
        let cage = cages.entry(cage).or_insert(Cage { clue, cells });
        if cage.clue != clue {
            let (first, other) = (cell_name(cage.cells[0], side), cage.clue);
            refuse!("{first} and {name} are in one cage but give it the sums {other} and {clue}");
        }
        cage.cells.push(cell);
    }
    let rules = killer.with(Cages::new(side, cages.into_values().collect())?);
    Ok(KIND.variant(rules, &vec![0; shape.cells()]).into())
}
