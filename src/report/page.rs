//! `index.html`: the whole report in one file that needs nothing else.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answer::Finding;
use super::figures::{self, Drawn, Section};
use super::findings::Findings;
use super::table::{self, Table};
use super::tables::about;
use super::unit::{Unit, counted};
use crate::analysis::Analysis;
use crate::results::Results;
use crate::solvers::Registry;

/// The rows of a table, or of each of its groups, that the page shows.
const MAX_ROWS: usize = 40;

/// A part of the page, and a line of its contents.
struct Part {
    id: &'static str,
    heading: &'static str,
    is_open: bool,
    /// Empty if these results have nothing for it.
    body: Markup,
}

pub(super) fn page(analysis: &Analysis, findings: &Findings, figures: &[Drawn]) -> Markup {
    let (title, registry) = (&analysis.results.design().title, Registry::standard());
    let parts = parts(analysis, findings, figures, &registry);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(table::STYLE)) (PreEscaped(figures::STYLE)) }
            }
            body {
                main {
                    h1 { (title) }
                    p.note { (plan(analysis.results)) }
                    section #answer {
                        (finding(&findings.answer))
                        (methods(analysis, &registry, 2))
                    }
                    @for warning in &findings.warnings { p.warning { (warning) } }
                    div.headline { @for figure in figures.iter().filter(|it| it.is_headline) { (figure.html) } }
                    nav aria-label="Contents" { @for part in &parts { a href={ "#" (part.id) } { (part.heading) } } }
                    @for part in &parts {
                        details.part #(part.id) open[part.is_open] { summary { h2 { (part.heading) } } (part.body) }
                    }
                }
                script { (PreEscaped(include_str!("page.js"))) (PreEscaped(table::SCRIPT)) (PreEscaped(figures::SCRIPT)) }
            }
        }
    }
}

fn parts(
    analysis: &Analysis,
    findings: &Findings,
    figures: &[Drawn],
    registry: &Registry,
) -> Vec<Part> {
    let tables = |names: &[&str]| {
        let found = names.iter().filter_map(|name| findings.table(name));
        html! { @for table in found { h3 #{ "table-" (table.name) } { (table.title) } (Table::html(table, MAX_ROWS)) } }
    };
    let figures = |section| {
        html! { @for figure in figures.iter().filter(|it| it.section == section && !it.is_headline) { (figure.html) } }
    };
    let claims = html! {
        @if let Some(study) = &findings.study { (finding(study)) }
        (tables(&["claims"]))
        @if !findings.notes.is_empty() {
            h3 { "Read these with care" }
            ul { @for note in &findings.notes { li { (note) } } }
        }
        (tables(&["published", "readings"]))
    };
    let ranking = html! {
        (tables(&["progress", "ranking"]))
        (methods(analysis, registry, MAX_ROWS))
        (tables(&["baseline", "errors"]))
    };
    let part = |is_open| {
        move |(id, heading, pieces): (_, _, Vec<Markup>)| Part {
            id,
            heading,
            is_open,
            body: html! { @for piece in pieces { (piece) } },
        }
    };
    let open = [
        ("part-claims", "Claims", vec![claims]),
        (
            "part-parameters",
            "Parameters",
            vec![figures(Section::Sweeps), tables(&["effects"])],
        ),
        ("part-ranking", "Ranking", vec![ranking]),
        (
            "part-groups",
            "Groups of puzzles",
            vec![tables(&["by-group"])],
        ),
    ];
    let folded = [
        (
            "part-speed",
            "Who is faster",
            vec![
                tables(&["leader"]),
                figures(Section::Speed),
                tables(&["programs"]),
            ],
        ),
        (
            "part-puzzles",
            "Which puzzles are hard",
            vec![
                figures(Section::Puzzles),
                tables(&["by-puzzle", "features"]),
            ],
        ),
        (
            "part-scaling",
            "Size and givens",
            vec![figures(Section::Scaling)],
        ),
        (
            "part-search",
            "How the search goes",
            vec![figures(Section::Search), tables(&["fixed-budgets"])],
        ),
        (
            "part-failures",
            "How it fails",
            vec![tables(&["stops"]), figures(Section::Failures)],
        ),
        (
            "part-run",
            "Raw rows, and how they were made",
            vec![raw_rows(analysis), provenance(analysis.results)],
        ),
    ];
    let parts = open
        .map(part(true))
        .into_iter()
        .chain(folded.map(part(false)));
    parts.filter(|part| !part.body.0.is_empty()).collect()
}

fn finding(finding: &Finding) -> Markup {
    html! { p.finding { strong { (finding.headline) } " " (finding.detail) } }
}

/// What the methods of the best few settings are.
fn methods(analysis: &Analysis, registry: &Registry, most: usize) -> Markup {
    let best = analysis.ranking.iter().take(most);
    let settings = best.map(|standing| analysis.provenance[standing.setting].setting);
    html! {
        @if !analysis.ranking.is_empty() {
            dl.methods { @for setting in settings.unique_by(|setting| &setting.group) {
                div { dt { (setting.group) } dd { (about(setting, registry)) } }
            } }
        }
    }
}

fn raw_rows(analysis: &Analysis) -> Markup {
    let (results, has_features) = (analysis.results, !analysis.features().is_empty());
    let worked_out = ["summary.csv", "comparisons.csv"]
        .into_iter()
        .chain(has_features.then_some("puzzle-features.csv"));
    let stored = [
        "trials.csv",
        "traces.csv",
        "puzzles.csv",
        "solvers.csv",
        "manifest.json",
    ];
    html! {
        p.files {
            "Worked out for scripts:"
            @for name in worked_out { " " a href=(name) { (name) } }
        }
        p.files {
            "As stored:"
            @for name in stored.iter().filter(|name| results.folder().join(name).exists()) { " " a href={ "../" (name) } { (name) } }
        }
    }
}

fn plan(results: &Results) -> String {
    let design = results.design();
    let evaluations = design
        .budget
        .evaluations
        .map(|evaluations| counted(evaluations, "evaluation"));
    let limits: Vec<_> = evaluations
        .into_iter()
        .chain(
            design
                .budget
                .seconds
                .map(|seconds| Unit::Seconds.show(seconds)),
        )
        .collect();
    format!(
        "{} × {} × {}, each limited to {}. Seed {}.{}",
        counted(design.settings.len(), "solver setting"),
        counted(results.puzzles().len(), "puzzle"),
        counted(design.trials, "trial"),
        limits.join(" or "),
        design.seed,
        if design.log.traces {
            ""
        } else {
            " Traces were off, so there is no convergence plot."
        }
    )
}

fn provenance(results: &Results) -> Markup {
    let (manifest, settings) = (results.manifest(), &results.design().settings);
    html! {
        section {
            h3 { "Every parameter" }
            dl { @for setting in settings.iter().take(10 * MAX_ROWS) {
                dt { (setting.label) }
                dd { (setting.name) ", revision " (setting.revision) @for (key, value) in &setting.parameters { "; " (key) " = " (value) } }
            } }
            @if settings.len() > 10 * MAX_ROWS { p.note { "The rest are in solvers.csv." } }
        }
        p.note {
            @for program in &manifest.programs { "Run by sudoku-bench " (program.version) ", built with " (program.compiler) ". " }
            @for machine in &manifest.machines { (machine.cpu) ", " (counted(machine.threads, "thread")) ". " }
        }
        ul.note {
            @for run in manifest.runs.iter().take(MAX_ROWS) {
                li { "Trials were started at " (run.date) @if let Some(commit) = &run.commit { ", from commit " (commit) } "." }
            }
            @if manifest.runs.len() > MAX_ROWS { li { "The later runs are in manifest.json." } }
        }
    }
}
