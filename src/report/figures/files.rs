//! Draws the figures of a report, and writes their files.

use itertools::Itertools;

use super::figure::Figure;
use crate::report::draw::{Width, font_warning};
use crate::results::{Folder, StoreError};

/// About twice a screen's, for those that are finer.
const SCREEN_PIXELS_PER_INCH: f64 = 180.0;

/// Adds each figure to the report as SVG, PNG and CSV, and gives it with its SVG.
pub(crate) fn write_all<'a>(
    folder: &Folder,
    figures: &'a [Figure],
    warnings: &mut Vec<String>,
) -> Result<Vec<(&'a Figure, String)>, StoreError> {
    // A figure takes about 20 MB while it is drawn, so only two are drawn at once. One is drawn on
    // this thread, where it can reuse the memory that the tables have freed.
    let (here, there) = figures.split_at(figures.len() / rayon::current_num_threads().min(2));
    let write_each = |figures: &[Figure]| -> Vec<_> {
        figures.iter().map(|figure| write(folder, figure)).collect()
    };
    let mut rest = Vec::new();
    let first = rayon::in_place_scope(|scope| {
        scope.spawn(|_| rest = write_each(there));
        write_each(here)
    });
    let drawn: Vec<_> = first.into_iter().chain(rest).collect::<Result<_, _>>()?;
    let (svgs, missing): (Vec<_>, Vec<_>) = drawn.into_iter().unzip();
    warnings.extend(font_warning(
        missing.concat().into_iter().sorted().dedup().collect_vec(),
    ));
    Ok(figures.iter().zip(svgs).collect())
}

/// Gives its SVG, and the characters that the font lacks.
fn write(folder: &Folder, figure: &Figure) -> Result<(String, Vec<char>), StoreError> {
    let (canvas, mut svg) = (
        figure.chart.draw(Width::SCREEN, Some(&figure.title)),
        String::new(),
    );
    let name = |ending: &str| format!("{}.{ending}", figure.name);
    folder.add_to_report(&name("svg"), |file| {
        svg = canvas.svg()?;
        file.write_all(svg.as_bytes())
    })?;
    folder.add_to_report(&name("png"), |file| {
        file.write_all(&canvas.png(SCREEN_PIXELS_PER_INCH)?)
    })?;
    folder.add_to_report(&name("csv"), |file| file.write_all(&figure.data))?;
    Ok((svg, canvas.missing_characters()))
}
