//! `index.html`: the whole report in one file that needs nothing else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figures::{Figure, Section};
use super::findings::Findings;
use super::table::Table;
use super::unit::{Unit, counted};
use super::verdict::Finding;
use crate::results::Results;

/// The rows of a table that the page shows.
const MAX_ROWS: usize = 40;

pub(super) fn page(
    results: &Results,
    findings: &Findings,
    figures: &[(&Figure, String)],
) -> Markup {
    let design = results.design();
    let table = |table: &Table| html! { h3 { (table.title) } (table.html(MAX_ROWS)) };
    let finding = |finding: &Finding| {
        html! { section.verdict { p { strong { (finding.headline) } } p { (finding.detail) } } }
    };
    let of = |section| {
        figures
            .iter()
            .filter(move |(figure, _)| figure.section == section)
    };
    let figure = |(figure, svg): &(&Figure, String)| {
        html! {
            figure {
                // The SVG back end has escaped every label.
                div.scroll tabindex="0" role="img" aria-label=(figure.caption) { (PreEscaped(svg)) }
                figcaption { (figure.caption) " " span.file { (figure.name) ".svg, .png, .csv" } }
            }
        }
    };
    let section = |heading: &str, section: Section| {
        html! {
            @if of(section).next().is_some() { h2 { (heading) } @for each in of(section) { (figure(each)) } }
        }
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (design.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main {
                h1 { (design.title) }
                p.note { (plan(results)) }
                (finding(findings.study.as_ref().unwrap_or(&findings.winner)))
                @for warning in &findings.warnings { p.warning { (warning) } }
                @if !findings.notes.is_empty() {
                    h3 { "Read these with care" }
                    ul { @for note in &findings.notes { li { (note) } } }
                }
                @for each in &findings.study_tables { (table(each)) }
                @if findings.study.is_some() { h2 { "The solvers side by side" } (finding(&findings.winner)) }
                @for each in &findings.main_tables { (table(each)) }
                (section("Who is faster", Section::Speed))
                (section("Which puzzle is hard for which method", Section::Puzzles))
                (section("Parameters", Section::Sweeps))
                (section("Size and givens", Section::Scaling))
                (section("How the search goes", Section::Search))
                @if !design.log.traces { p.note { "Traces were off, so there are no convergence plots." } }
                @if of(Section::EachPuzzle).next().is_some() {
                    details { summary { "Convergence puzzle by puzzle" } @for each in of(Section::EachPuzzle) { (figure(each)) } }
                }
                (section("How it fails", Section::Failures))
                h2 { "Details" }
                @for each in &findings.details { (table(each)) }
                (provenance(results))
            } }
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
        "{} × {} × {}, each limited to {}. Seed {}.",
        counted(design.settings.len(), "solver setting"),
        counted(results.puzzles().len(), "puzzle"),
        counted(design.trials, "trial"),
        limits.join(" or "),
        design.seed
    )
}

fn provenance(results: &Results) -> Markup {
    let (manifest, settings) = (results.manifest(), &results.design().settings);
    html! {
        details {
            summary { "Every parameter" }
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
