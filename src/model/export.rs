//! The model in the files that outside solvers read.

use std::convert::Infallible;
use std::fmt;
use std::io::{self, Write};

use super::linear::{Model, Relation};
use super::{bqm, cnf};
use crate::budget::Meter;
use crate::puzzle::Puzzle;

/// Some readers of LP files limit the length of a line.
const TERMS_PER_LINE: usize = 9;

/// A file format for the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// CPLEX LP.
    Lp,
    /// Free MPS.
    Mps,
    /// DIMACS CNF, with a comment `c x_R_C_D N` for each placement.
    Dimacs,
    /// A QUBO for annealers, as the JSON of dimod's binary quadratic model.
    Bqm,
}

/// Writes the 0/1 model of `puzzle`, in many small pieces: give it a buffered writer.
///
/// The variable `x_R_C_D` is 1 when row `R`, column `C` holds `D`. Helpers are named `y_N`.
/// A puzzle that has no QUBO is refused as [`io::ErrorKind::InvalidInput`], before anything is written.
///
/// ```
/// use sudoku_bench::model::{Format, export};
/// use sudoku_bench::puzzle::Sudoku;
///
/// let sudoku: Sudoku = "12../..1./2.../...1".parse()?;
/// let mut file = Vec::new();
/// export(&sudoku.into(), Format::Lp, &mut file)?;
/// assert!(String::from_utf8(file)?.contains("x_1_3_3 + x_1_3_4 = 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(puzzle: &Puzzle, format: Format, mut out: impl Write) -> io::Result<()> {
    let model = Model::new(puzzle, &Meter::unlimited()).expect("there is no limit to reach");
    let names = names(&model);
    match format {
        Format::Lp => write_lp(&model, &names, &mut out),
        Format::Mps => write_mps(&model, &names, puzzle.kind(), &mut out),
        Format::Bqm => {
            let placements = names
                .iter()
                .filter(|name| matches!(name, Name::Placement { .. }));
            bqm::write(
                puzzle,
                &model,
                placements.map(Name::to_string).collect(),
                &mut out,
            )
        }
        Format::Dimacs => {
            // Classic puzzles get the encoding that published comparisons use, at any size.
            let classic = puzzle.as_sudoku();
            let pairwise_limit = classic.map_or(cnf::PAIRWISE_LIMIT, |_| usize::MAX);
            write_dimacs(&model, &names, pairwise_limit, &mut out)
        }
    }?;
    out.flush()
}

enum Name {
    Placement { row: u8, column: u8, digit: u8 },
    Helper(u32),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placement { row, column, digit } => write!(f, "x_{row}_{column}_{digit}"),
            Self::Helper(number) => write!(f, "y_{number}"),
        }
    }
}

fn names(model: &Model) -> Vec<Name> {
    let extent = model.extent();
    let placements = (0..extent.cells()).flat_map(|cell| {
        model.choices(cell).map(move |(digit, _)| Name::Placement {
            row: (cell / extent.width + 1) as u8,
            column: (cell % extent.width + 1) as u8,
            digit: extent.label(digit),
        })
    });
    let names = placements.chain((1..).map(Name::Helper));
    names.take(model.variables()).collect()
}

fn write_lp(model: &Model, names: &[Name], out: &mut impl Write) -> io::Result<()> {
    // The format has no empty sum.
    let nothing = format!("0 {}", names[0]);
    writeln!(out, "Minimize\n obj: {nothing}\nSubject To")?;
    for (number, constraint) in (1..).zip(model.constraints()) {
        write!(out, " c{number}:")?;
        if constraint.terms.is_empty() {
            write!(out, " {nothing}")?;
        }
        for (index, (variable, weight)) in constraint.coefficients().enumerate() {
            if index > 0 && index % TERMS_PER_LINE == 0 {
                write!(out, "\n   ")?;
            }
            if weight < 0 {
                write!(out, " -")?;
            } else if index > 0 {
                write!(out, " +")?;
            }
            if weight.abs() != 1 {
                write!(out, " {}", weight.abs())?;
            }
            write!(out, " {}", names[variable])?;
        }
        let relation = match constraint.relation {
            Relation::AtMost => "<=",
            Relation::Exactly => "=",
        };
        writeln!(out, " {relation} {}", constraint.right_side())?;
    }
    writeln!(out, "Binary")?;
    for name in names {
        writeln!(out, " {name}")?;
    }
    writeln!(out, "End")
}

fn write_mps(model: &Model, names: &[Name], kind: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "NAME {kind}\nROWS\n N obj")?;
    let mut columns = vec![Vec::new(); names.len()];
    for (number, constraint) in (1u32..).zip(model.constraints()) {
        let relation = match constraint.relation {
            Relation::AtMost => 'L',
            Relation::Exactly => 'E',
        };
        writeln!(out, " {relation} c{number}")?;
        for (variable, weight) in constraint.coefficients() {
            columns[variable].push((number, weight));
        }
    }
    writeln!(out, "COLUMNS\n M1 'MARKER' 'INTORG'")?;
    for (name, column) in names.iter().zip(columns) {
        for (number, weight) in column {
            writeln!(out, " {name} c{number} {weight}")?;
        }
    }
    writeln!(out, " M2 'MARKER' 'INTEND'\nRHS")?;
    for (number, constraint) in (1..).zip(model.constraints()) {
        writeln!(out, " rhs c{number} {}", constraint.right_side())?;
    }
    writeln!(out, "BOUNDS")?;
    for name in names {
        writeln!(out, " UP bound {name} 1")?;
    }
    writeln!(out, "ENDATA")
}

fn write_dimacs(
    model: &Model,
    names: &[Name],
    pairwise_limit: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    for (number, name) in (1..).zip(names) {
        if let Name::Placement { .. } = name {
            writeln!(out, "c {name} {number}")?;
        }
    }
    // Encoding twice keeps the clauses, which may be many millions, out of memory.
    let mut clauses = 0u64;
    let Ok(variables) = cnf::encode::<Infallible>(model, pairwise_limit, |clause| {
        clauses += if clause.is_empty() { 2 } else { 1 };
        Ok(())
    });
    writeln!(out, "p cnf {variables} {clauses}")?;
    cnf::encode(model, pairwise_limit, |clause| {
        if clause.is_empty() {
            // Not every reader takes an empty clause.
            return out.write_all(b"1 0\n-1 0\n");
        }
        for literal in clause {
            let sign = if literal.is_positive() { "" } else { "-" };
            write!(out, "{sign}{} ", literal.variable() + 1)?;
        }
        out.write_all(b"0\n")
    })?;
    Ok(())
}
