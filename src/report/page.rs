//! `index.html`: the whole report in one file that needs nothing else.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::answer::Finding;
use super::figures::{Drawn, Section};
use super::unit::{Unit, counted, only_if};
use super::write::Report;
use crate::analysis::Analysis;
use crate::harness::{Origin, Registry};
use crate::results::{Measure, Results, Setting};

/// The rows of a table, or of each of its groups, that the page shows.
const MAX_ROWS: usize = 40;
/// The parts after so many are folded.
const OPEN_PARTS: usize = 4;
const STYLE: &str = concat!(
    include_str!("page.css"),
    include_str!("table/table.css"),
    include_str!("figures/figure.css")
);
const SCRIPT: &str = concat!(
    include_str!("page.js"),
    include_str!("table/table.js"),
    include_str!("figures/figure.js")
);

/// A whole page, which asks the network for nothing, not even an icon.
pub(super) fn document(title: &str, style: &str, main: Markup, script: &str) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { main { (main) } script { (PreEscaped(script)) } }
        }
    }
}

pub(super) fn page(analysis: &Analysis, report: &Report, drawn: &[Drawn]) -> Markup {
    let (title, headlines) = (&analysis.results.design().title, headlines(analysis, drawn));
    let tables = |names: &[&str]| {
        let found = names.iter().filter_map(|name| report.table(name));
        html! { @for table in found { h3 #{ "table-" (table.name) } { (table.title) } (table.html(MAX_ROWS)) } }
    };
    let figures = |section| {
        let is_here =
            |it: &&Drawn| it.section == section && headlines.iter().all(|top| top.name != it.name);
        html! { @for figure in drawn.iter().filter(is_here) { (figure.html) } }
    };
    let claims = html! {
        @if let Some(study) = &report.study { (finding(study)) }
        (tables(&["claims"]))
        @if !report.notes.is_empty() {
            h3 { "Read these with care" }
            ul { @for note in &report.notes { li { (note) } } }
        }
        (tables(&["published", "readings"]))
    };
    let ranking = html! {
        (tables(&["progress", "ranking"]))
        (methods(analysis, MAX_ROWS))
        (tables(&["baseline", "errors"]))
    };
    let sweeps = html! { (figures(Section::Sweeps)) (tables(&["effects"])) };
    let speed = html! { (tables(&["leader"])) (figures(Section::Speed)) (tables(&["programs"])) };
    let puzzles = html! { (figures(Section::Puzzles)) (tables(&["by-puzzle", "features"])) };
    let search = html! { (figures(Section::Search)) (tables(&["fixed-budgets"])) };
    let failures = html! { (tables(&["stops"])) (figures(Section::Failures)) };
    let run = html! { (raw_rows(analysis)) (provenance(analysis.results)) };
    let parts = [
        ("claims", "Claims", claims),
        ("parameters", "Parameters", sweeps),
        ("ranking", "Ranking", ranking),
        ("groups", "Groups of puzzles", tables(&["by-group"])),
        ("speed", "Who is faster", speed),
        ("puzzles", "Which puzzles are hard", puzzles),
        ("scaling", "Size and givens", figures(Section::Scaling)),
        ("search", "How the search goes", search),
        ("failures", "How it fails", failures),
        ("run", "Raw rows, and how they were made", run),
    ];
    let parts = (parts.iter().zip(0..)).filter(|((.., body), _)| !body.0.is_empty());
    let main = html! {
        h1 { (title) }
        p.note { (plan(analysis.results)) }
        section #answer { (finding(&report.answer)) (methods(analysis, 2)) }
        @for warning in report.warnings() { p.warning { (warning) } }
        div.headline { @for figure in &headlines { (figure.html) } }
        nav aria-label="Contents" { @for ((id, heading, _), _) in parts.clone() { a href={ "#part-" (id) } { (heading) } } }
        @for ((id, heading, body), place) in parts {
            details.part #{ "part-" (id) } open[place < OPEN_PARTS] { summary { h2 { (heading) } } (body) }
        }
    };
    document(title, STYLE, main, SCRIPT)
}

/// The figures of the first screen: the best there is of timing, and of convergence.
fn headlines<'a>(analysis: &Analysis, drawn: &'a [Drawn]) -> Vec<&'a Drawn> {
    let wanted = match analysis.cost {
        Measure::Seconds => ["ert", "times", "convergence-seconds", "convergence"],
        _ => ["ert-seconds", "times", "convergence", "convergence-seconds"],
    };
    let find = |name: &&str| drawn.iter().find(|figure| figure.name == *name);
    Vec::from_iter(wanted.chunks(2).filter_map(|it| it.iter().find_map(find)))
}

fn finding(finding: &Finding) -> Markup {
    html! { p.finding { strong { (finding.headline) } " " (finding.detail) } }
}

/// What the methods of the best few settings are.
fn methods(analysis: &Analysis, most: usize) -> Markup {
    let (registry, best) = (Registry::standard(), analysis.ranking.iter().take(most));
    let about = |setting: &Setting| match (setting.origin, registry.find(&setting.name)) {
        (Origin::Compiled, Ok(method)) => method.about().to_owned(),
        (Origin::Compiled, Err(_)) => format!("The Rust solver {}", setting.name),
        (Origin::Function, _) => format!("The function {}", setting.name),
        (Origin::Program, _) => "An outside program".to_owned(),
        (Origin::Answers, _) => "Answers that were made elsewhere".to_owned(),
    };
    html! {
        @if !analysis.ranking.is_empty() {
            dl.methods { @for setting in best.map(|it| it.provenance.setting).unique_by(|it| &it.group) {
                div { dt { (setting.group) } dd { (about(setting)) } }
            } }
        }
    }
}

fn raw_rows(analysis: &Analysis) -> Markup {
    let stored = [
        "trials.csv",
        "traces.csv",
        "puzzles.csv",
        "solvers.csv",
        "manifest.json",
    ];
    let is_there = |name: &&str| analysis.results.folder().join(name).exists();
    let link = |folder: &str, name: &str| html! { " " a href={ (folder) (name) } { (name) } };
    html! {
        p.files {
            "Worked out for scripts:" (link("", "summary.csv")) (link("", "comparisons.csv"))
            @if !analysis.features().is_empty() { (link("", "puzzle-features.csv")) }
        }
        p.files { "As stored:" @for name in stored.into_iter().filter(is_there) { (link("../", name)) } }
    }
}

fn plan(results: &Results) -> String {
    let (design, budget) = (results.design(), results.design().budget);
    let evaluations = budget.evaluations.map(|limit| counted(limit, "evaluation"));
    let seconds = budget.seconds.map(|limit| Unit::Seconds.show(limit));
    let untraced = " Traces were off, so there is no convergence plot.";
    format!(
        "{} × {} × {}, each limited to {}. Seed {}.{}",
        counted(design.settings.len(), "solver setting"),
        counted(results.puzzles().len(), "puzzle"),
        counted(design.trials, "trial"),
        evaluations.into_iter().chain(seconds).join(" or "),
        design.seed,
        only_if(!design.log.traces, untraced)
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
