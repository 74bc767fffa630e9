//! Draws the figures of a report, and writes their files.

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;

use super::{FAMILIES, Family, Figure, Section, Source};
use crate::report::draw::Width;
use crate::results::{Folder, StoreError};

/// About twice a screen's, for those that are finer.
const SCREEN_PIXELS_PER_INCH: f64 = 180.0;
/// A figure takes about 20 MB while it is drawn, so only this many are drawn at once.
const AT_ONCE: usize = 2;

/// A figure as the page has it.
pub(crate) struct Drawn {
    pub name: String,
    pub section: Section,
    pub html: Markup,
    pub characters: BTreeSet<char>,
}

/// Adds each figure to the report as SVG, PNG and CSV.
pub(crate) fn write_all(folder: &Folder, source: &Source) -> Result<Vec<Drawn>, StoreError> {
    let write_family = |family: &Family| -> Result<Vec<_>, _> {
        let figures = (family.build)(source)?.into_iter();
        Result::from_iter(figures.map(|each| write(folder, each, family.section)))
    };
    let families = FAMILIES.par_iter().with_min_len(FAMILIES.len() / AT_ONCE);
    let written: Vec<_> = families.map(write_family).collect::<Result<_, _>>()?;
    Ok(written.into_iter().flatten().collect())
}

fn write(folder: &Folder, figure: Figure, section: Section) -> Result<Drawn, StoreError> {
    let canvas = figure.draw(Width::SCREEN, true);
    let (wide, narrow) = (canvas.svg(), figure.draw(Width::NARROW, true).svg());
    let file = |ending: &str| match (&*figure.name, ending) {
        // The table of that name has the plain one.
        ("effects", "csv") => "effects-figure.csv".to_owned(),
        (name, _) => format!("{name}.{ending}"),
    };
    let png = || canvas.png(SCREEN_PIXELS_PER_INCH);
    folder.add_to_report(&file("svg"), |file| file.write_all(wide.as_bytes()))?;
    folder.add_to_report(&file("png"), |file| file.write_all(&png()?))?;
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
    Ok(Drawn {
        name: figure.name,
        section,
        html,
        characters: canvas.characters(),
    })
}
