//! Which puzzles are hard for which method: one by one, by group, by side and by the share given.

use itertools::Itertools;

use super::Figure;
use super::paired::{Cell, Curves, Maps};
use super::source::{Source, spread};
use crate::analysis::groups;
use crate::report::draw::Axis;
use crate::report::unit::counted;
use crate::results::{Cost, PuzzleRecord};

/// More columns than this would be too thin to follow down the map.
const MAX_COLUMNS: usize = 60;
/// More groups than this would leave no room for their points.
const MAX_GROUPS: usize = 24;
/// The most sides that get plots against the percentage given.
const MAX_SIDES: usize = 4;

/// Puzzles that share a place on an axis, and the name of that place.
type Class = (String, Vec<usize>);

/// The shown settings on each class, in time.
fn curves<'a>(source: &Source, stem: &str, parameter: &'a str, classes: &'a [Class]) -> Curves<'a> {
    let line = |&setting: &usize| {
        let points = classes
            .iter()
            .map(|(name, puzzles)| (&**name, setting, &**puzzles));
        (source.series_of(setting, Vec::new()), points.collect())
    };
    Curves {
        names: ["time", "success"].map(|ending| format!("{stem}-{ending}")),
        parameter,
        against: parameter.to_owned(),
        cost: Cost::Seconds,
        note: source.note(),
        lines: source.settings.iter().map(line).collect(),
    }
}

pub(super) fn by_group(source: &Source) -> Vec<Figure> {
    let (tried, mut groups) = (source.tried(), groups(source.results));
    groups.retain(|group| (group.puzzles.iter()).any(|at| tried.binary_search(at).is_ok()));
    let classes = spread(&groups, MAX_GROUPS).map(|each| (each.name.clone(), each.puzzles.clone()));
    let (classes, key) = (classes.collect_vec(), &source.results.design().group_by);
    let mut curves = curves(
        source,
        "groups",
        key.as_deref().unwrap_or_default(),
        &classes,
    );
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
    if sides.len() > 1 {
        curves.figures(source)
    } else {
        Vec::new()
    }
}

pub(super) fn by_givens(source: &Source) -> Vec<Figure> {
    let (sides, scope) = sides(source);
    // Rounded down, because a percentage is rounded up to make a count of givens.
    let percent = |puzzle: &PuzzleRecord| 100 * puzzle.givens / puzzle.cells();
    let figures = |(side, puzzles): Class| {
        let (stem, percents) = (
            format!("givens-side-{side}"),
            classes(source, puzzles, percent),
        );
        let mut curves = curves(source, &stem, "percent given", &percents);
        curves.against = format!("the percentage given, at side {side}{scope}");
        (percents.len() > 1).then(|| curves.figures(source))
    };
    sides
        .into_iter()
        .filter_map(figures)
        .take(MAX_SIDES)
        .concat()
}

/// The puzzles of each side, and what a title must add. A Takuzu's side and a Sudoku's do not
/// belong on one axis, so of mixed kinds only the classic are shown.
fn sides(source: &Source) -> (Vec<Class>, &'static str) {
    let (records, mut puzzles) = (source.results.puzzles(), source.tried());
    let is_mixed = !puzzles.iter().map(|&at| &records[at].kind).all_equal();
    puzzles.retain(|&at| !is_mixed || records[at].puzzle().as_sudoku().is_some());
    let scope = if is_mixed { ", on classic puzzles" } else { "" };
    (classes(source, puzzles, |puzzle| puzzle.size), scope)
}

fn classes(source: &Source, puzzles: Vec<usize>, key: fn(&PuzzleRecord) -> usize) -> Vec<Class> {
    let classes = (puzzles.into_iter()).into_group_map_by(|&at| key(&source.results.puzzles()[at]));
    let named = |(number, puzzles): (usize, _)| (number.to_string(), puzzles);
    classes.into_iter().sorted().map(named).collect()
}

pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let (results, cost) = (source.results, source.analysis.cost);
    let by_difficulty = source.analysis.puzzles_by_difficulty();
    if by_difficulty.len() < 2 || by_difficulty.iter().all(|(_, totals)| totals.solved == 0) {
        return Vec::new();
    }
    let (standings, mut note) = source.rows();
    if by_difficulty.len() > MAX_COLUMNS {
        let all = counted(by_difficulty.len(), "puzzle");
        note += &format!(" It shows an even spread of {MAX_COLUMNS} of the {all}.");
    }
    let groups = groups(source.results);
    let group_of =
        |puzzle: &usize| (groups.iter()).position(|group| group.puzzles.contains(puzzle));
    let puzzles = spread(&by_difficulty, MAX_COLUMNS).map(|&(puzzle, _)| puzzle);
    let puzzles = puzzles.sorted_by_cached_key(group_of).collect_vec();
    let names = puzzles
        .iter()
        .map(|&at| source.puzzle_name(at))
        .collect_vec();
    let stem = shared_stem(&names);
    let column = |(puzzle, name): (&usize, &&str)| {
        let own = &name[stem.len()..];
        match group_of(puzzle).map(|group| &groups[group].name) {
            Some(group) if !own.starts_with(group) => format!("{group}: {own}"),
            _ => own.to_owned(),
        }
    };
    let columns = puzzles.iter().zip(&names).map(column).collect_vec();
    let mut across = "Puzzles".to_owned();
    if !stem.is_empty() {
        across += &format!(" ({stem}…)");
    }
    if let Some(key) = &results.design().group_by {
        across += &format!(" by {key}");
    }
    let rows = (standings.iter().map(|each| source.label(each.setting))).collect_vec();
    let cell = |(row, column): (usize, usize)| {
        let totals = standings[row].on(puzzles[column])?;
        Some(Cell {
            place: [column, row],
            fields: vec![&rows[row].text, names[column]],
            totals,
            cost: totals.ert(cost),
        })
    };
    let places = (0..rows.len()).cartesian_product(0..puzzles.len());
    let maps = Maps {
        name: "heat-map-puzzles".to_owned(),
        subject: "by solver and puzzle".to_owned(),
        note,
        keys: ["solver,puzzle", "ert"],
        across: (format!("{across}, hardest first"), columns),
        down: (String::new(), rows.clone()),
        cost_axis: Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
        cells: places.filter_map(cell).collect(),
    };
    maps.figures()
}

/// The words with which all these names begin, such as `easy.txt:`, which need be written only once.
fn shared_stem<'a>(names: &[&'a str]) -> &'a str {
    let first = names.first().copied().unwrap_or_default();
    let mut stems = first
        .rmatch_indices([':', '-', '_', '/', ' '])
        .map(|(at, _)| &first[..=at]);
    let is_shared = |stem: &&str| {
        names
            .iter()
            .all(|name| name.len() > stem.len() && name.starts_with(stem))
    };
    stems.find(is_shared).unwrap_or_default()
}
