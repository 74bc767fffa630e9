//! Draws the figures of a report, and writes their files.

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;

use super::{FAMILIES, Figure, Section, Source};
use crate::report::draw::{Width, font_warning};
use crate::results::{Cost, Folder, StoreError};

/// About twice a screen's, for those that are finer.
const SCREEN_PIXELS_PER_INCH: f64 = 180.0;
/// A figure takes about 20 MB while it is drawn, so only this many are drawn at once.
const AT_ONCE: usize = 2;

/// A figure as the page has it.
pub(crate) struct Drawn {
    name: String,
    pub section: Section,
    /// Whether it belongs on the first screen, as the timing figure and the convergence plot do.
    pub is_headline: bool,
    pub html: Markup,
}

/// Adds each figure to the report as SVG, PNG and CSV.
pub(crate) fn write_all(
    folder: &Folder,
    source: &Source,
    warnings: &mut Vec<String>,
) -> Result<Vec<Drawn>, StoreError> {
    let write_family = |family: &super::Family| {
        let figures = (family.build)(source)?;
        let written = figures
            .iter()
            .map(|each| write(folder, each, family.section));
        written.collect::<Result<Vec<_>, _>>()
    };
    let families = FAMILIES.par_iter().with_min_len(FAMILIES.len() / AT_ONCE);
    let written: Vec<_> = families.map(write_family).collect::<Result<_, _>>()?;
    let (mut drawn, missing): (Vec<_>, Vec<_>) = written.into_iter().flatten().unzip();
    warnings.extend(font_warning(missing.into_iter().flatten().collect()));

    let headlines = match source.analysis.cost {
        Cost::Evaluations => [
            ["ert-seconds", "times"],
            ["convergence", "convergence-seconds"],
        ],
        Cost::Seconds => [["ert", "times"], ["convergence-seconds", "convergence"]],
    };
    for names in headlines {
        let place = |name| drawn.iter().position(|each| each.name == name);
        if let Some(at) = names.into_iter().find_map(place) {
            drawn[at].is_headline = true;
        }
    }
    Ok(drawn)
}

/// Also gives the characters that the font lacks.
fn write(
    folder: &Folder,
    figure: &Figure,
    section: Section,
) -> Result<(Drawn, BTreeSet<char>), StoreError> {
    let canvases =
        [Width::SCREEN, Width::NARROW].map(|width| figure.chart.draw(width, Some(&figure.title)));
    let [wide, narrow] = canvases.each_ref().map(|canvas| canvas.svg());
    let file = |ending: &str| match (&*figure.name, ending) {
        // The table of that name has the plain one.
        ("effects", "csv") => "effects-figure.csv".to_owned(),
        (name, _) => format!("{name}.{ending}"),
    };
    folder.add_to_report(&file("svg"), |file| file.write_all(wide.as_bytes()))?;
    folder.add_to_report(&file("png"), |file| {
        file.write_all(&canvases[0].png(SCREEN_PIXELS_PER_INCH)?)
    })?;
    folder.add_to_report(&file("csv"), |file| file.write_all(&figure.data))?;
    let html = html! {
        figure id=(figure.name) {
            // Every label in them has been escaped.
            div.wide role="img" aria-label=(figure.title) { (PreEscaped(wide)) }
            div.narrow role="img" aria-label=(figure.title) { (PreEscaped(narrow)) }
            figcaption {
                (figure.caption) " Files:"
                @for ending in ["svg", "png", "csv"] { " " a href=(file(ending)) { (ending) } }
            }
        }
    };
    let drawn = Drawn {
        name: figure.name.clone(),
        section,
        is_headline: false,
        html,
    };
    Ok((drawn, canvases[0].missing_characters()))
}
