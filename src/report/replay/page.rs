//! The replay's page. Users' text goes only into its markup, and its script gets only numbers.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use crate::puzzle::{Grid, Puzzle};
use crate::report::distance::{distance, only_solution, why_no_distance};
use crate::report::draw::{Ruling, Stroke};
use crate::report::unit::counted;
use crate::results::{Results, TrialRecord};
use crate::search::{Frame, Outcome, Scoring, Stop};

/// All that the script is told.
#[derive(Serialize)]
struct Film<'a> {
    width: usize,
    /// How the digit 1 is written.
    lowest: u8,
    givens: &'a [u8],
    solution: Option<&'a [u8]>,
    frames: Vec<Shot>,
}

/// A frame as the script gets it. The curves are named after these fields.
#[derive(Serialize)]
struct Shot {
    /// Two hexadecimal digits for each cell: twice its digit, plus one if it clashes.
    cells: String,
    evaluations: u64,
    iterations: u64,
    fitness: u32,
    best: u32,
    mean: Option<f32>,
    distance: Option<usize>,
    control: Option<f32>,
    diversity: Option<f32>,
    restarts: u64,
}

/// The most that a frame of so many cells adds to the page.
pub(super) fn frame_bytes(cells: usize) -> usize {
    /// The other fields of a [`Shot`] at their longest.
    const NUMBERS: usize = 260;
    2 * cells + NUMBERS
}

impl Shot {
    fn new(frame: &Frame, scoring: &Scoring, solution: Option<&Grid>) -> Self {
        let cells = frame.grid.iter().zip(scoring.clashes(&frame.grid));
        let seen = frame.observation;
        let finite = |value: Option<f64>| {
            value
                .map(|value| value as f32)
                .filter(|value| value.is_finite())
        };
        Self {
            cells: cells
                .map(|(&digit, clashes)| format!("{:02x}", digit << 1 | u8::from(clashes)))
                .collect(),
            evaluations: frame.evaluations,
            iterations: frame.iterations,
            fitness: frame.fitness,
            best: frame.best_fitness,
            // Only a population has a mean.
            mean: finite(seen.and_then(|seen| seen.diversity.and(Some(seen.fitness)))),
            distance: solution.map(|solution| distance(&frame.grid, solution)),
            control: finite(seen.and_then(|seen| seen.control)),
            diversity: finite(seen.and_then(|seen| seen.diversity)),
            restarts: frame.restarts,
        }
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
    let film = Film {
        width: puzzle.givens().width(),
        lowest: puzzle.extent().label(1),
        givens: puzzle.givens().cells(),
        solution: solution.as_ref().map(Grid::cells),
        frames: (outcome.frames.iter())
            .map(|frame| Shot::new(frame, &scoring, solution.as_ref()))
            .collect(),
    };
    let title = format!("{} on {}", results.label(trial.setting()), record.name);
    let has_population = film.frames.iter().any(|shot| shot.mean.is_some());
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main {
                header {
                    h1 { (title) }
                    p { (summary(results, trial)) }
                    noscript { p { "The page needs JavaScript to play the trial." } }
                }
                section.player {
                    (grid(puzzle))
                    p.key {
                        span { i.given {} "given" }
                        @if solution.is_some() { span { i.wrong {} "wrong" } }
                        span { i.clash {} "clashes" }
                    }
                    (controls(film.frames.len()))
                }
                section.curves {
                    (curves(&film, control))
                    label { input #log type="checkbox"; " Evaluations on a log scale" }
                    p.note {
                        "Space plays and pauses, the arrow keys step, and Home and End jump. Click or drag on a curve to go there. "
                        "A cell clashes if it breaks a rule, and is wrong if it differs from the solution. "
                        @if has_population { "The grid is the population's fittest member. " }
                        "The last frame is the trial's best grid. " (caveat)
                    }
                }
            }
            script #film type="application/json" { (PreEscaped(serde_json::to_string(&film).expect("it has no maps"))) }
            script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
}

fn summary(results: &Results, trial: &TrialRecord) -> String {
    let spent = counted(trial.evaluations, "evaluation");
    let end = match trial.stop {
        Stop::Solved => format!("solved the puzzle in {spent}"),
        Stop::Seconds => format!(
            "ran out of time at fitness {} after {spent}",
            trial.best_fitness
        ),
        _ => format!(
            "ended unsolved at fitness {} after {spent}",
            trial.best_fitness
        ),
    };
    format!(
        "Replicate {}, with seed {}, {end}.",
        trial.replicate(),
        results.seed_of(trial)
    )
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
        (Stroke::Thin, "thin"),
        (Stroke::Extra, "extra"),
        (Stroke::Dashed, "dashed"),
        (Stroke::Thick, "thick"),
    ];
    html! {
        svg #grid.caged[!ruling.clues.is_empty()] role="img" aria-label="The grid"
            viewBox={ "-0.05 -0.05 " (structure.width) ".1 " (structure.height) ".1" } {
            g #paper {}
            @for (kind, class) in kinds { path class=(class) d=(path(kind)) {} }
            g #clues { @for (cell, clue) in &ruling.clues {
                text x={ (cell % structure.width) ".07" } y={ (cell / structure.width) ".28" } { (clue) }
            } }
            g #digits {}
        }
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
fn curves(film: &Film, control: Option<&str>) -> Markup {
    let any = |has: fn(&Shot) -> bool| film.frames.iter().any(has);
    let curve =
        |field: &str, name: &str| html! { span data-curve=(field) { i {} (name) " " b {} } };
    let panel =
        |legend: Markup| html! { figure { figcaption { (legend) } svg aria-hidden="true" {} } };
    html! {
        (panel(html! {
            (curve("fitness", "current fitness"))
            @if any(|shot| shot.mean.is_some()) { (curve("mean", "population's mean")) }
            (curve("best", "best so far"))
        }))
        @if film.solution.is_some() { (panel(curve("distance", "distance to the solution, in cells"))) }
        @if any(|shot| shot.control.is_some()) { (panel(curve("control", control.unwrap_or("control parameter")))) }
        @if any(|shot| shot.diversity.is_some()) { (panel(curve("diversity", "diversity"))) }
        @if any(|shot| shot.restarts > 0) { (panel(curve("restarts", "restarts"))) }
    }
}
