//! Which puzzles are hard for which method: one by one, by group, by side and by the share given.

use itertools::{Itertools, iproduct};

use super::Figure;
use super::paired::{Cell, Curves, Maps};
use super::source::{Source, spread};
use crate::analysis::{Group, groups};
use crate::report::draw::Axis;
use crate::report::unit::{counted, only_if};
use crate::results::{Measure, PuzzleRecord};

/// More columns than this would be too thin to follow down the map.
const MAX_COLUMNS: usize = 60;
/// More groups than this would leave no room for their points.
const MAX_GROUPS: usize = 24;
/// The most sides that get plots against the percentage given.
const MAX_SIDES: usize = 4;

/// The shown settings on each group, in time.
fn curves<'a>(source: &Source, stem: &str, parameter: &'a str, groups: &'a [Group]) -> Curves<'a> {
    let line = |&setting: &usize| {
        let points = (groups.iter()).map(|(name, puzzles)| (&**name, setting, &**puzzles));
        let style = source.styles[source.results.label(setting)];
        (source.label(setting), style, points.collect())
    };
    Curves {
        names: ["time", "success"].map(|ending| format!("{stem}-{ending}")),
        parameter,
        against: parameter.to_owned(),
        cost: Measure::Seconds,
        note: source.note(),
        lines: source.settings.iter().map(line).collect(),
    }
}

pub(super) fn by_group(source: &Source) -> Vec<Figure> {
    let (tried, mut groups) = (&source.analysis.tried, groups(source.results));
    groups.retain(|(_, puzzles)| puzzles.iter().any(|at| tried.binary_search(at).is_ok()));
    let shown = spread(&groups, MAX_GROUPS).cloned().collect_vec();
    let key = source.results.design().group_by.as_deref();
    let mut curves = curves(source, "groups", key.unwrap_or_default(), &shown);
    (curves.names[0], curves.cost) = ("groups".to_owned(), source.analysis.cost);
    if groups.len() > MAX_GROUPS {
        curves.note += &format!(" It shows {MAX_GROUPS} of the {} groups.", groups.len());
    }
    curves.figures(source)
}

pub(super) fn by_side(source: &Source) -> Vec<Figure> {
    let (sides, scope) = sides(source);
    let mut curves = curves(source, "side", "side", &sides);
    curves.against = format!("the side of the grid{scope}");
    match sides.len() {
        0 | 1 => Vec::new(),
        _ => curves.figures(source),
    }
}

pub(super) fn by_givens(source: &Source) -> Vec<Figure> {
    let (sides, scope) = sides(source);
    let figures = |(side, puzzles): Group| {
        // Rounded down, because a percentage is rounded up to make a count of givens.
        let percents = divide(source, puzzles, |it| 100 * it.givens / it.cells());
        let stem = format!("givens-side-{side}");
        let mut curves = curves(source, &stem, "percent given", &percents);
        curves.against = format!("the percentage given, at side {side}{scope}");
        (percents.len() > 1).then(|| curves.figures(source))
    };
    let pairs = sides.into_iter().filter_map(figures);
    pairs.take(MAX_SIDES).concat()
}

/// The puzzles of each side, and what a title must add. A Takuzu's side and a Sudoku's do not
/// belong on one axis, so of mixed kinds only the classic are shown.
fn sides(source: &Source) -> (Vec<Group>, &'static str) {
    let (records, mut puzzles) = (source.results.puzzles(), source.analysis.tried.clone());
    let is_mixed = !puzzles.iter().map(|&at| &records[at].kind).all_equal();
    puzzles.retain(|&at| !is_mixed || records[at].puzzle().as_sudoku().is_some());
    let scope = only_if(is_mixed, ", on classic puzzles");
    (divide(source, puzzles, |puzzle| puzzle.size), scope)
}

fn divide(source: &Source, puzzles: Vec<usize>, key: fn(&PuzzleRecord) -> usize) -> Vec<Group> {
    let groups = (puzzles.into_iter()).into_group_map_by(|&at| key(&source.results.puzzles()[at]));
    let named = |(number, puzzles): (usize, _)| (number.to_string(), puzzles);
    groups.into_iter().sorted().map(named).collect()
}

pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let (results, cost) = (source.results, source.analysis.cost);
    let by_difficulty = source.analysis.puzzles_by_difficulty();
    if by_difficulty.len() < 2 || by_difficulty.iter().all(|(_, totals)| totals.solved == 0) {
        return Vec::new();
    }
    let ((standings, mut note), groups) = (source.rows(), groups(results));
    if by_difficulty.len() > MAX_COLUMNS {
        let all = counted(by_difficulty.len(), "puzzle");
        note += &format!(" It shows an even spread of {MAX_COLUMNS} of the {all}.");
    }
    let group_of = |puzzle: &usize| groups.iter().position(|(_, own)| own.contains(puzzle));
    let puzzles = spread(&by_difficulty, MAX_COLUMNS).map(|&(puzzle, _)| puzzle);
    let puzzles = puzzles.sorted_by_cached_key(group_of).collect_vec();
    let names = Vec::from_iter(puzzles.iter().map(|&at| source.puzzle_name(at)));
    let stem = shared_stem(&names);
    let column = |(puzzle, name): (&usize, &&str)| {
        let own = &name[stem.len()..];
        match group_of(puzzle).map(|group| &groups[group].0) {
            Some(group) if !own.starts_with(group) => format!("{group}: {own}"),
            _ => own.to_owned(),
        }
    };
    let columns = puzzles.iter().zip(&names).map(column).collect_vec();
    let mut across = "Puzzles".to_owned() + &only_if(!stem.is_empty(), format!(" ({stem}…)"));
    across.extend((results.design().group_by.iter()).map(|key| format!(" by {key}")));
    let rows = Vec::from_iter(standings.iter().map(|each| source.label(each.setting)));
    let cells = iproduct!(0..rows.len(), 0..puzzles.len()).map(|(row, column)| {
        let totals = standings[row].by_puzzle[&puzzles[column]];
        Cell {
            place: [column, row],
            fields: vec![&rows[row].text, names[column]],
            totals,
            cost: totals.ert(cost),
        }
    });
    let maps = Maps {
        name: "heat-map-puzzles".to_owned(),
        subject: "by solver and puzzle".to_owned(),
        note,
        header: "solver,puzzle,trials,solved,success_rate,ert",
        across: (format!("{across}, hardest first"), columns),
        down: (String::new(), rows.clone()),
        cost_axis: Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
        cells: cells.collect(),
    };
    maps.figures()
}

/// The words with which all these names begin, such as `easy.txt:`, which need be written only once.
fn shared_stem<'a>(names: &[&'a str]) -> &'a str {
    let ends = names[0].rmatch_indices([':', '-', '_', '/', ' ']);
    let mut stems = ends.map(|(at, _)| &names[0][..=at]);
    let is_shared = |stem: &&str| names.iter().all(|it| it != stem && it.starts_with(stem));
    stems.find(is_shared).unwrap_or_default()
}
