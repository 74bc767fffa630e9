//! The replay's page. Users' text goes only into its markup, and its script gets only numbers and
//! the names of rules.

use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use crate::puzzle::{Grid, Puzzle, Sudoku};
use crate::report::distance::{distance, only_solution, why_no_distance};
use crate::report::draw::{Disc, Ruling, Stroke};
use crate::report::page::document;
use crate::report::unit::{Unit, counted, grouped};
use crate::results::{Results, TrialRecord};
use crate::search::{Frame, Outcome, Scoring, Stop, TracePoint};

/// The room for the names of a frame's broken rules, in bytes.
const MAX_BROKEN: usize = 120;

/// All that the script is told.
#[derive(Serialize)]
struct Playback<'a> {
    width: usize,
    /// How the digit 1 is written.
    lowest: u8,
    givens: &'a [u8],
    solution: Option<&'a [u8]>,
    /// The evaluations of the whole trial.
    end: u64,
    /// Whether the last frame goes back to the best grid, as it does if the trial failed.
    goes_back: bool,
    frames: Vec<FrameData>,
}

/// A frame as the script gets it. The curves are named after these fields.
#[derive(Serialize)]
struct FrameData {
    /// Two hexadecimal digits for each cell: twice its digit, plus one if it clashes.
    cells: String,
    /// The first few rules that it breaks.
    broken: String,
    evaluations: u64,
    iterations: u64,
    fitness: u32,
    best: u32,
    mean: Option<f32>,
    distance: Option<usize>,
    control: Option<f32>,
    diversity: Option<f32>,
    restarts: Option<u64>,
}

/// The most that a frame of so many cells adds to the page.
pub(super) fn frame_bytes(cells: usize) -> usize {
    /// The other fields of a [`FrameData`] at their longest.
    const NUMBERS: usize = 260;
    2 * cells + NUMBERS + MAX_BROKEN
}

impl FrameData {
    fn new(frame: &Frame, scoring: &Scoring, solution: Option<&Grid>) -> Self {
        let cells = frame.grid.iter().zip(scoring.clashes(&frame.grid));
        let seen = frame.observation;
        let finite = |value: Option<f64>| Some(value? as f32).filter(|value| value.is_finite());
        Self {
            cells: cells
                .map(|(&digit, clashes)| format!("{:02x}", digit << 1 | u8::from(clashes)))
                .collect(),
            broken: first_few(&scoring.broken_names(&frame.grid)),
            evaluations: frame.evaluations,
            iterations: frame.iterations,
            fitness: frame.fitness,
            best: frame.best_fitness,
            // Only a population has a mean.
            mean: finite(seen.and_then(|seen| seen.diversity.and(Some(seen.fitness)))),
            distance: solution.map(|solution| distance(&frame.grid, solution)),
            control: finite(seen.and_then(|seen| seen.control)),
            diversity: finite(seen.and_then(|seen| seen.diversity)),
            restarts: Some(frame.restarts),
        }
    }
}

/// As many of the names as there is room for, and a count of the rest.
fn first_few(names: &[String]) -> String {
    let lengths = names.iter().scan(0, |length, name| {
        *length += name.len() + ", ".len();
        Some(*length)
    });
    let room = MAX_BROKEN - " and 9,999 more".len();
    match names.split_at(lengths.take_while(|&length| length <= room).count()) {
        (all, []) => all.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}

pub(super) fn page(
    results: &Results,
    trial: &TrialRecord,
    control: Option<&str>,
    outcome: &Outcome,
) -> Markup {
    let record = &results.puzzles()[trial.puzzle()];
    let (puzzle, scoring) = (record.puzzle(), Scoring::new(record.puzzle()));
    let (solution, caveat) = match only_solution(record) {
        Some(solution) => (Some(solution), ""),
        None if trial.solved() => (
            Some(outcome.grid.clone()),
            "The puzzle is not known to have just one solution. Wrong cells are those that differ from the one that this trial found.",
        ),
        None => (None, why_no_distance(record)),
    };
    let data = |frame| FrameData::new(frame, &scoring, solution.as_ref());
    let mut frames: Vec<_> = outcome.frames.iter().map(data).collect();
    // The trace's first point at the best fitness is where the best grid was found.
    let found = (outcome.trace.iter()).find(|point| point.best_fitness == trial.best_fitness);
    if let (Some(last), Some(found), false) = (frames.last_mut(), found, trial.solved()) {
        (last.evaluations, last.iterations) = (found.evaluations, found.iterations);
        last.restarts = None;
    }
    let playback = Playback {
        width: puzzle.givens().width(),
        lowest: puzzle.extent().label(1),
        givens: puzzle.givens().cells(),
        solution: solution.as_ref().map(Grid::cells),
        end: trial.evaluations,
        goes_back: !trial.solved(),
        frames,
    };
    let is_still = playback.frames.len() == 1;
    let title = format!("{} on {}", results.label(trial.setting()), record.name);
    let has_population = playback.frames.iter().any(|frame| frame.mean.is_some());
    let main = html! {
        header {
            h1 { (title) }
            p #summary { (ending(results, trial)) " " (progress(results, trial, found)) }
            noscript { p { "The page needs JavaScript to play the trial." } }
        }
        section.player {
            (grid(puzzle))
            p.key {
                span { i.given {} "given" }
                @if solution.is_some() { span { i.wrong {} "wrong" } }
                span { i.clash {} "clashes" }
            }
            div hidden[is_still] { (controls(playback.frames.len())) }
            p #broken {}
        }
        section.curves hidden[is_still] {
            (curves(&playback, control))
            label { input #log type="checkbox"; " Evaluations on a log scale" }
            p.note {
                "Space plays and pauses, the arrow keys step, and Home and End jump. Click or drag along a curve to go there. "
                "A line has a gap where the solver reported no value. "
                @if has_population { "The grid is the population's fittest member. " }
                @if playback.goes_back { "The last frame goes back to the trial's best grid, which a ring marks." }
            }
        }
        footer { p.note {
            "Fitness counts a grid's faults, such as the digits that a row, column or box lacks, so 0 is solved. "
            "A cell clashes if it breaks a rule, and is wrong if it differs from the solution. " (caveat)
        } }
        script #playback type="application/json" { (PreEscaped(serde_json::to_string(&playback).expect("it has no maps"))) }
    };
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    document(&title, style, main, script)
}

/// Why the trial ended.
fn ending(results: &Results, trial: &TrialRecord) -> String {
    let spent = counted(trial.evaluations, "evaluation");
    let end = match trial.stop {
        Stop::Solved => format!("solved the puzzle in {spent}"),
        Stop::Evaluations => format!("used up its budget of {spent}"),
        Stop::Seconds => format!("ran out of time after {spent}"),
        Stop::Infeasible => format!("found after {spent} that the puzzle has no solution"),
        _ => format!("stopped by itself after {spent}, when the method's own schedule ended"),
    };
    let (replicate, seed) = (trial.replicate(), results.seed_of(trial));
    format!("Replicate {replicate}, with seed {seed}, {end}.")
}

/// Since when a failed trial had been stuck, or why a solved one has nothing to play.
fn progress(results: &Results, trial: &TrialRecord, best: Option<&TracePoint>) -> String {
    let puzzle = results.puzzles()[trial.puzzle()].puzzle();
    let settled = puzzle.as_sudoku().and_then(Sudoku::with_singles);
    let is_settled = settled.is_some_and(|sudoku| !sudoku.givens().cells().contains(&0))
        || results.design().settings[trial.setting()].propagates();
    match best {
        _ if trial.solved() && trial.evaluations > 1 => String::new(),
        _ if trial.solved() && is_settled => {
            "Singles, the cells that can hold only one digit, settle this puzzle. \
            The solver's first grid was the solution, so there is no search to play."
                .to_owned()
        }
        _ if trial.solved() => {
            "Its first grid was a solution, so there is no search to play.".to_owned()
        }
        Some(best) if best.evaluations < trial.evaluations => format!(
            "It had been stuck at fitness {} since evaluation {}, for {} of the trial.",
            trial.best_fitness,
            grouped(best.evaluations as f64),
            Unit::Share.show(1.0 - best.evaluations as f64 / trial.evaluations as f64),
        ),
        _ => format!(
            "Its last grid was its best, at fitness {}.",
            trial.best_fitness
        ),
    }
}

/// The rules, in cells. The script adds the cells' shading under them and their digits on top.
fn grid(puzzle: &Puzzle) -> Markup {
    let (structure, ruling) = (puzzle.structure(), Ruling::new(&puzzle.structure()));
    let path = |kind: Stroke| {
        let strokes = ruling.strokes.iter().filter(|(stroke, _)| *stroke == kind);
        let pieces = strokes
            .map(|(_, [(x, y), (to_x, to_y)])| format!("M{x:.2} {y:.2}L{to_x:.2} {to_y:.2}"));
        pieces.collect::<String>()
    };
    let kinds = [
        (Stroke::Band, "band"),
        (Stroke::Thin, "thin"),
        (Stroke::Extra, "extra"),
        (Stroke::Dashed, "dashed"),
        (Stroke::Thick, "thick"),
    ];
    let class = |disc| match disc {
        Disc::Bulb => "bulb",
        Disc::Ring => "ring",
        Disc::White => "white",
        Disc::Black => "black",
    };
    html! {
        svg #grid.caged[!ruling.clues.is_empty()] role="img" aria-label="The grid"
            viewBox={ "-0.05 -0.05 " (structure.width) ".1 " (structure.height) ".1" } {
            g #paper {}
            @for (kind, class) in kinds { path class=(class) d=(path(kind)) {} }
            @for &(disc, (x, y)) in &ruling.discs {
                circle class=(class(disc)) cx=(x) cy=(y) r=(disc.radius()) {}
            }
            g #clues { @for (cell, clue) in &ruling.clues {
                text x={ (cell % structure.width) ".07" } y={ (cell / structure.width) ".28" } { (clue) }
            } }
            g #digits {}
        }
        @if !ruling.legend.is_empty() { p { (ruling.legend) } }
    }
}

fn controls(frames: usize) -> Markup {
    html! {
        input #scrub type="range" min="0" max=(frames - 1) value="0" aria-label="Frame";
        div.buttons {
            button #play type="button" { "Play" }
            button #back type="button" aria-label="Previous frame" { "‹" }
            button #forward type="button" aria-label="Next frame" { "›" }
            select #speed aria-label="Speed" {
                option value="5" { "Slow" }
                option value="25" selected { "Normal" }
                option value="100" { "Fast" }
            }
        }
        p #status {}
    }
}

/// A panel for each kind of quantity that the trial has.
fn curves(playback: &Playback, control: Option<&str>) -> Markup {
    let any = |has: fn(&FrameData) -> bool| playback.frames.iter().any(has);
    let curve =
        |field: &str, name: &str| html! { span data-curve=(field) { i {} (name) " " b {} } };
    let panel =
        |legend: Markup| html! { figure { figcaption { (legend) } svg aria-hidden="true" {} } };
    html! {
        (panel(html! {
            (curve("fitness", "current fitness"))
            @if any(|frame| frame.mean.is_some()) { (curve("mean", "population's mean")) }
            (curve("best", "best so far"))
        }))
        @if playback.solution.is_some() { (panel(curve("distance", "distance to the solution, in cells"))) }
        @if any(|frame| frame.control.is_some()) { (panel(curve("control", control.unwrap_or("control parameter")))) }
        @if any(|frame| frame.diversity.is_some()) { (panel(curve("diversity", "diversity"))) }
        @if any(|frame| frame.restarts > Some(0)) { (panel(curve("restarts", "restarts"))) }
    }
}
