//! Success and cost on classes of puzzles: by group, by side, and by the percentage given.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Figure;
use super::source::{Source, cost_axis, spread};
use crate::analysis::groups;
use crate::report::draw::{Axis, Chart, LineChart, Mark, Trace};
use crate::report::table::csv;
use crate::report::unit::Unit;
use crate::results::{Cost, PuzzleRecord};

/// The most sides that get plots against the percentage given.
const MAX_SIDES: usize = 4;
/// More groups than this would leave no room for their points.
const MAX_GROUPS: usize = 24;

/// Puzzles that share a place on an axis.
struct Class {
    name: String,
    x: f64,
    puzzles: Vec<usize>,
}

/// What a pair of figures sets success and cost against.
struct Classes<'a> {
    /// Its column in their data.
    key: &'a str,
    /// Its words in their titles.
    against: String,
    axis: Axis,
    each: Vec<Class>,
}

pub(super) fn by_group(source: &Source) -> Vec<Figure> {
    let Some(key) = &source.results.design().group_by else {
        return Vec::new();
    };
    let (tried, mut groups) = (source.tried(), groups(source.results));
    groups.retain(|group| (group.puzzles.iter()).any(|at| tried.binary_search(at).is_ok()));
    let shown = spread(&groups, MAX_GROUPS)
        .zip(0..)
        .map(|(group, x)| Class {
            name: group.name.clone(),
            x: f64::from(x),
            puzzles: group.puzzles.clone(),
        });
    let each = shown.collect_vec();
    let classes = Classes {
        key: "group",
        against: match groups.len() {
            ..=MAX_GROUPS => key.clone(),
            all => format!("{key}, in {MAX_GROUPS} of {all} groups"),
        },
        axis: Axis::named(key, each.iter().map(|class| class.name.clone())),
        each,
    };
    classes.figures(source, ["groups-success", "groups"], source.analysis.cost)
}

pub(super) fn by_side(source: &Source) -> Vec<Figure> {
    let (sides, scope) = sides(source);
    let against = format!("the side of the grid{scope}");
    Classes::numbered("side", against, "Side of the grid", sides)
        .map(|classes| classes.figures(source, ["side-success", "side-time"], Cost::Seconds))
        .unwrap_or_default()
}

pub(super) fn by_givens(source: &Source) -> Vec<Figure> {
    let (sides, scope) = sides(source);
    // Rounded down, because a percentage is rounded up to make a count of givens.
    let percent = |puzzle: &PuzzleRecord| 100 * puzzle.givens / puzzle.cells();
    let figures = |(side, puzzles)| {
        let against = format!("the percentage given, at side {side}{scope}");
        let percents = sorted_by(source, puzzles, percent);
        let classes = Classes::numbered("percent_given", against, "Cells given (%)", percents)?;
        let [success, time] = ["success", "time"].map(|end| format!("givens-side-{side}-{end}"));
        Some(classes.figures(source, [&success, &time], Cost::Seconds))
    };
    let pairs = sides.into_iter().filter_map(figures);
    pairs.take(MAX_SIDES).flatten().collect()
}

/// The puzzles of each side, and what a title must add. A Takuzu's side and a Sudoku's do not
/// belong on one axis, so of mixed kinds only the classic are shown.
fn sides(source: &Source) -> (BTreeMap<usize, Vec<usize>>, &'static str) {
    let (records, mut puzzles) = (source.results.puzzles(), source.tried());
    let is_mixed = !puzzles.iter().map(|&at| &records[at].kind).all_equal();
    puzzles.retain(|&at| !is_mixed || records[at].puzzle().as_sudoku().is_some());
    let scope = if is_mixed { ", on classic puzzles" } else { "" };
    (sorted_by(source, puzzles, |puzzle| puzzle.size), scope)
}

fn sorted_by(
    source: &Source,
    puzzles: Vec<usize>,
    key: impl Fn(&PuzzleRecord) -> usize,
) -> BTreeMap<usize, Vec<usize>> {
    let key = |&puzzle: &usize| key(&source.results.puzzles()[puzzle]);
    BTreeMap::from_iter(puzzles.into_iter().into_group_map_by(key))
}

impl<'a> Classes<'a> {
    /// `None` unless there are several.
    fn numbered(
        key: &'a str,
        against: String,
        title: &str,
        puzzles: BTreeMap<usize, Vec<usize>>,
    ) -> Option<Self> {
        let class = |(number, puzzles): (usize, _)| Class {
            name: number.to_string(),
            x: number as f64,
            puzzles,
        };
        let each = puzzles.into_iter().map(class).collect_vec();
        let marks = each.iter().map(|class| (class.x, class.name.clone()));
        (each.len() > 1).then_some(Self {
            key,
            against,
            axis: Axis::marked(title, marks.collect()),
            each,
        })
    }

    /// `names` are those of the figure of success and the figure of cost.
    fn figures(&self, source: &Source, names: [&str; 2], cost: Cost) -> Vec<Figure> {
        let chart = |y, mark: &dyn Fn(usize, &Class) -> Mark| LineChart {
            x: self.axis.clone(),
            y,
            trace: Trace::ErrorBars,
            series: source.series(|at| self.each.iter().map(|class| mark(at, class)).collect()),
        };
        let figure = |name: &str, title: &str, meaning: &str, measure: &str, chart: LineChart| {
            chart.marks().find(|(_, mark)| mark.y.is_finite())?;
            let rows = chart.marks().zip(self.each.iter().cycle());
            let rows = rows.map(|((series, mark), class)| {
                (&series.label.text, &class.name, mark.y, mark.range.unzip())
            });
            Some(Figure {
                name: name.to_owned(),
                title: format!("{title} against {}", self.against),
                caption: format!("{meaning}{}", source.note()),
                data: csv(&format!("solver,{},{measure}", self.key), rows),
                chart: Chart::Lines(chart),
            })
        };
        let costs = figure(
            names[1],
            "Expected cost",
            "What a solution of a typical puzzle costs, failed trials included, with its 95% interval.",
            "typical_ert,low,high",
            chart(cost_axis(cost), &|setting, class| {
                source.typical(class.x, &[setting], &class.puzzles, cost)
            }),
        );
        let success = figure(
            names[0],
            "Success",
            "The share of trials solved, with its 95% interval.",
            "success_rate,success_low,success_high",
            chart(
                Axis::linear("Trials solved", Unit::Share),
                &|setting, class| source.success(class.x, &[setting], &class.puzzles),
            ),
        );
        costs.into_iter().chain(success).collect()
    }
}
