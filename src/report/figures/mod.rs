//! The figures of a report: what each shows, the sentence that explains it, and its data.

mod choices;
mod failures;
mod files;
mod paired;
mod puzzles;
mod search;
mod source;
mod speed;
mod styles;
mod sweeps;

pub(super) use files::{Drawn, write_all};
pub(super) use source::Source;

use itertools::Itertools;

use super::draw::{Canvas, Chart, LineChart, Width};
use super::error::ReportError;
use super::table::csv;
use super::unit::only_if;
use crate::results::StoreError;
use crate::search::nearest;

pub(crate) struct Figure {
    /// The stem of its files. It never holds a user's text.
    pub name: String,
    pub title: String,
    pub caption: String,
    pub chart: Box<dyn Chart>,
    /// The CSV behind it.
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Speed,
    Puzzles,
    Sweeps,
    Scaling,
    Search,
    Failures,
}

/// Figures that are made together.
struct Family {
    /// With `N` for any number.
    names: &'static [&'static str],
    section: Section,
    /// What the results must have for there to be any.
    needs: &'static str,
    build: fn(&Source) -> Result<Vec<Figure>, StoreError>,
}

/// In the order of the page.
const FAMILIES: &[Family] = &[
    Family {
        names: &["ert", "ert-seconds"],
        section: Section::Speed,
        needs: "a solved trial, and ert-seconds a ranking by evaluations",
        build: |source| Ok(speed::erts(source)),
    },
    Family {
        names: &["ecdf-evaluations", "ecdf-seconds"],
        section: Section::Speed,
        needs: "a solved trial whose cost was counted",
        build: |source| Ok(speed::run_lengths(source)),
    },
    Family {
        names: &["times"],
        section: Section::Speed,
        needs: "a trial",
        build: |source| Ok(Vec::from_iter(speed::times(source))),
    },
    Family {
        names: &["critical-difference"],
        section: Section::Speed,
        needs: "several settings, several puzzles and a solved trial",
        build: |source| Ok(Vec::from_iter(speed::ranks(source))),
    },
    Family {
        names: &["cutoff"],
        section: Section::Speed,
        needs: "a setting with several trials, some of them solved",
        build: |source| Ok(Vec::from_iter(choices::cutoff(source))),
    },
    Family {
        names: &["groups", "groups-success"],
        section: Section::Puzzles,
        needs: "group_by in the experiment, and groups a solved trial",
        build: |source| Ok(puzzles::by_group(source)),
    },
    Family {
        names: &["heat-map-puzzles", "heat-map-puzzles-success"],
        section: Section::Puzzles,
        needs: "several puzzles, with solved trials and, for success, failed ones too",
        build: |source| Ok(puzzles::heat_maps(source)),
    },
    Family {
        names: &["scatter"],
        section: Section::Puzzles,
        needs: "exactly two settings, several puzzles and a solved trial",
        build: |source| Ok(Vec::from_iter(choices::scatter(source))),
    },
    Family {
        names: &["effects"],
        section: Section::Sweeps,
        needs: "a sweep with a solved trial",
        build: |source| Ok(Vec::from_iter(sweeps::effects(source))),
    },
    Family {
        names: &["sweep-N", "sweep-N-ert"],
        section: Section::Sweeps,
        needs: "a sweep of one parameter",
        build: |source| Ok(sweeps::curves(source)),
    },
    Family {
        names: &["heat-map-N", "heat-map-N-success"],
        section: Section::Sweeps,
        needs: "a sweep of several parameters and, for success, solved and failed trials",
        build: |source| Ok(sweeps::heat_maps(source)),
    },
    Family {
        names: &["side-success", "side-time"],
        section: Section::Scaling,
        needs: "puzzles of several sides",
        build: |source| Ok(puzzles::by_side(source)),
    },
    Family {
        names: &["givens-side-N-success", "givens-side-N-time"],
        section: Section::Scaling,
        needs: "puzzles of that side with different numbers of givens",
        build: |source| Ok(puzzles::by_givens(source)),
    },
    // This reads the grids while the tables read the traces, which the next one waits for.
    Family {
        names: &["fitness-distance", "failed-grid-N"],
        section: Section::Failures,
        needs: "failed trials to show",
        build: failures::figures,
    },
    Family {
        names: &["convergence", "convergence-seconds"],
        section: Section::Search,
        needs: "traces, and convergence a count of evaluations",
        build: search::convergence,
    },
    Family {
        names: &["convergence-puzzle-N"],
        section: Section::Search,
        needs: "traces of the puzzle in row N of puzzles.csv",
        build: search::convergence_by_puzzle,
    },
    Family {
        names: &[
            "samples-fitness",
            "samples-diversity",
            "samples-control",
            "samples-control-N",
        ],
        section: Section::Search,
        needs: "log.sample_every in the experiment, and a solver that reports it",
        build: search::samples,
    },
];

/// The figure of this name. Only its family is built.
pub(super) fn named(source: &Source, name: &str) -> Result<Figure, ReportError> {
    let word = |word| str::parse::<usize>(word).map_or(word, |_| "N");
    let pattern = name.split('-').map(word).join("-");
    let unknown = |advice| ReportError::Unknown {
        kind: "figure",
        name: name.to_owned(),
        advice,
    };
    let Some(family) = FAMILIES.iter().find(|each| each.names.contains(&&*pattern)) else {
        let names = FAMILIES.iter().flat_map(|family| family.names).copied();
        return Err(unknown(nearest(name, &names.collect_vec())));
    };
    let mut figures = (family.build)(source)?;
    let place = figures.iter().position(|figure| figure.name == name);
    place.map(|at| figures.swap_remove(at)).ok_or_else(|| {
        let others = figures.iter().map(|figure| &figure.name).join(", ");
        let others = only_if(!others.is_empty(), format!(". They have {others}"));
        unknown(format!("it needs {}{others}", family.needs))
    })
}

impl Figure {
    pub fn draw(&self, width: Width, has_title: bool) -> Canvas {
        let mut canvas = Canvas::new(width, has_title.then_some(&self.title));
        self.chart.draw(&mut canvas);
        canvas
    }
}

/// A chart's data, unless it would be empty. `header` names its columns: the series, x, y and, if
/// it has five, the ends of the interval.
fn data(header: &str, chart: &LineChart) -> Option<Vec<u8>> {
    chart.marks().find(|(_, mark)| mark.y.value.is_finite())?;
    let fields = header.split(',').count() - 2;
    let rows = chart.marks().map(|(series, mark)| {
        let y = mark.y.fields()[..fields].to_vec();
        (&series.label.text, mark.x, y)
    });
    Some(csv(header, rows))
}
