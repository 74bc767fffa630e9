//! The figures of a report: what each shows, the sentence that explains it, and its data.

mod failures;
mod figure;
mod files;
mod puzzles;
mod scaling;
mod search;
mod shown;
mod speed;
mod styles;
mod sweeps;

pub(super) use figure::{Figure, Section};
pub(super) use files::write_all;
pub(super) use shown::Shown;

use crate::analysis::{Analysis, Convergence, Friedman};
use crate::results::StoreError;

pub(super) fn all(
    analysis: &Analysis,
    shown: &Shown,
    convergence: &Convergence,
    friedman: Option<&Friedman>,
) -> Result<Vec<Figure>, StoreError> {
    let mut figures = speed::figures(analysis, shown, friedman);
    figures.extend(puzzles::figures(analysis, shown));
    figures.extend(sweeps::figures(analysis, shown));
    figures.extend(scaling::figures(analysis, shown));
    figures.extend(search::convergence(analysis, shown, convergence));
    figures.extend(search::samples(analysis, shown)?);
    figures.extend(failures::figures(analysis, shown)?);
    Ok(figures)
}
