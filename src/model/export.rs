//! The model in the files that outside solvers read, and a SAT solver's answer to it.

use std::collections::HashSet;
use std::convert::Infallible;
use std::io::{self, Write};

use super::linear::{Model, Relation};
use super::{bqm, cnf};
use crate::budget::Meter;
use crate::puzzle::{Grid, Puzzle};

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
    let placements = placement_names(&model);
    let helpers = (1..=model.variables - placements.len()).map(|number| format!("y_{number}"));
    let names = || Vec::from_iter(placements.iter().cloned().chain(helpers));
    match format {
        Format::Lp => write_lp(&model, &names(), &mut out),
        Format::Mps => write_mps(&model, &names(), puzzle.kind(), &mut out),
        Format::Bqm => bqm::write(puzzle, &model, placements, &mut out),
        Format::Dimacs => write_dimacs(puzzle, &model, &placements, &mut out),
    }?;
    out.flush()
}

/// The grid that the `v` lines of `output` stand for, if it has any.
pub(crate) fn read_assignment(output: &str, puzzle: &Puzzle) -> Option<Grid> {
    let lines = output.lines().filter_map(|line| line.strip_prefix("v "));
    let literals = lines.flat_map(str::split_whitespace);
    let is_true: HashSet<usize> = literals.flat_map(str::parse).collect();
    let model = (!is_true.is_empty()).then(|| Model::new(puzzle, &Meter::unlimited()).ok())??;
    Some(model.grid(|literal| is_true.contains(&(literal.variable() + 1))))
}

fn placement_names(model: &Model) -> Vec<String> {
    let (extent, mut names) = (model.extent, Vec::new());
    for cell in 0..extent.cells() {
        let (row, column) = (cell / extent.width + 1, cell % extent.width + 1);
        let labels = model.choices(cell).map(|(digit, _)| extent.label(digit));
        names.extend(labels.map(|label| format!("x_{row}_{column}_{label}")));
    }
    names
}

fn write_lp(model: &Model, names: &[String], out: &mut impl Write) -> io::Result<()> {
    // The format has no empty sum.
    let nothing = format!("0 {}", names[0]);
    writeln!(out, "Minimize\n obj: {nothing}\nSubject To")?;
    for (number, constraint) in (1..).zip(&model.constraints) {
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

fn write_mps(model: &Model, names: &[String], kind: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "NAME {kind}\nROWS\n N obj")?;
    let mut columns = vec![Vec::new(); names.len()];
    for (number, constraint) in (1u32..).zip(&model.constraints) {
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
    for (number, constraint) in (1..).zip(&model.constraints) {
        writeln!(out, " rhs c{number} {}", constraint.right_side())?;
    }
    writeln!(out, "BOUNDS")?;
    for name in names {
        writeln!(out, " UP bound {name} 1")?;
    }
    writeln!(out, "ENDATA")
}

fn write_dimacs(
    puzzle: &Puzzle,
    model: &Model,
    placements: &[String],
    out: &mut impl Write,
) -> io::Result<()> {
    for (number, name) in (1..).zip(placements) {
        writeln!(out, "c {name} {number}")?;
    }
    // Classic puzzles get the encoding that published comparisons use, at any size.
    let classic = puzzle.as_sudoku();
    let pairwise_limit = classic.map_or(cnf::PAIRWISE_LIMIT, |_| usize::MAX);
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
