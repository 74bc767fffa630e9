//! Single figures, tables for print, and the replay page.

use std::collections::HashSet;
use std::fs;

use crate::lab::{Lab, Row};

/// Three solvers that never solve a puzzle in so short a time.
const FAILING: &str = "trials = 2\npuzzles = 'p.txt'\nbudget.evaluations = 300\nlog.sample_every = 50\n\
    solver = [{ name = 'sa' }, { name = 'qsa' }, { name = 'cga', label = '<b>焼' }]";

fn ran(experiment: &str) -> Lab {
    let lab = Lab::new(experiment);
    lab.run("out").succeeded();
    lab
}

/// The SVG of a figure, whose name may be followed by flags.
fn plot(lab: &Lab, figure: &str) -> String {
    lab.command(&format!("plot @out {figure} --out @f.svg"))
        .succeeded();
    lab.read("f.svg")
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    let (_, rest) = element.split_once(&format!(" {name}=\"")).unwrap();
    rest.split('"').next().unwrap()
}

fn texts(svg: &str) -> Vec<&str> {
    let elements = svg.split("<text").skip(1);
    elements
        .map(|element| element.split(['>', '<']).nth(1).unwrap().trim())
        .collect()
}

/// The colour and the number of corners of the marker that a legend draws just before a label.
fn style(svg: &str, label: &str) -> (String, usize) {
    let before = &svg[..svg.find(&format!(">\n{label}\n<")).unwrap()];
    let mut polygons = before.rsplit("<polygon");
    let marker = polygons
        .find(|polygon| attribute(polygon, "fill") != "#FFFFFF")
        .unwrap();
    (
        attribute(marker, "fill").to_owned(),
        attribute(marker, "points").split_whitespace().count(),
    )
}

fn differing(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).filter(|(a, b)| a != b).count()
}

#[test]
fn a_plot_has_its_real_width_in_each_format() {
    let lab = ran(FAILING);
    let svg = plot(&lab, "convergence --solver sa --no-title");
    assert_eq!(attribute(&svg, "width"), "85.00mm");
    let units: f64 = attribute(&svg, "viewBox")
        .split(' ')
        .nth(2)
        .unwrap()
        .parse()
        .unwrap();
    for text in svg.split("<text").skip(1) {
        let size: f64 = attribute(text, "font-size").parse().unwrap();
        assert!(size / units * 85.0 / 25.4 * 72.0 >= 8.0, "{text}");
    }
    let shown = texts(&svg);
    assert!(shown.contains(&"sa") && !shown.contains(&"qsa") && !svg.contains("Convergence"));

    lab.command("plot @out times --width 3in --out @f.pdf")
        .succeeded();
    let pdf = String::from_utf8_lossy(&fs::read(lab.path("f.pdf")).unwrap()).into_owned();
    assert!(
        pdf.contains("/MediaBox [0 0 216") && pdf.contains("/FontFile2") && !pdf.contains("/Image")
    );
    lab.command("plot @out times --width 2.5in --out @f.png")
        .succeeded();
    let pixels = fs::read(lab.path("f.png")).unwrap()[16..20]
        .try_into()
        .unwrap();
    assert!(u32::from_be_bytes(pixels).abs_diff(1500) <= 1);
}

#[test]
fn two_series_are_never_given_one_name() {
    let lab = ran(FAILING);
    let renaming = "plot @out times --rename qsa sa --out @f.svg";
    lab.command(renaming).refused(&["\"sa\""]);
    lab.command("plot @out times --rename p.txt:1 p.txt:2 --out @f.svg")
        .refused(&["\"p.txt:2\""]);
    assert!(!lab.has("f.svg"));
    plot(&lab, "times --rename qsa sa --rename sa qsa");
    let alone = lab.command(&format!("{renaming} --solver qsa"));
    assert_eq!(alone.stderr, "");
}

#[test]
fn a_bad_request_for_a_plot_says_what_would_do() {
    let lab = ran(FAILING);
    for (request, phrases) in [
        (
            "convergense --out @f.pdf",
            &["nearest is \"convergence\"", "times"][..],
        ),
        (
            "times --solver zzz --out @f.pdf",
            &["no solver \"zzz\"; the choices are sa, qsa"],
        ),
        (
            "failed-grid-1 --puzzle x --out @f.pdf",
            &["p.txt:1, p.txt:2"],
        ),
        ("times --group easy --out @f.pdf", &["add group_by"]),
        ("scatter --solver sa --out @f.pdf", &["exactly two"]),
        ("failed-grid-3 --out @f.pdf", &["needs failed trials"]),
        ("times --rename zzz z --out @f.pdf", &["the choices are"]),
        ("times --width 85 --out @f.pdf", &["such as 85mm"]),
        ("times --out @f.jpg", &[".pdf, .svg or .png"]),
    ] {
        lab.command(&format!("plot @out {request}"))
            .refused(phrases);
    }
    assert!(!lab.has("f.pdf"));
    let warned = lab.command("plot @out times --out @f.pdf").stderr;
    assert!(
        warned.contains("lacks 焼") && warned.contains("--rename"),
        "{warned}"
    );
    assert_eq!(
        lab.command("plot @out times --rename <b>焼 α≤1 --out @f.pdf")
            .stderr,
        ""
    );
}

#[test]
fn a_solver_looks_the_same_in_every_experiment() {
    let first = plot(&ran(FAILING), "convergence");
    let second = plot(
        &ran("trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 50\n\
              solver = [{ name = 'cga' }, { name = 'rpso' }, { name = 'qsa' }, { name = 'qsa', cooling = [0.5, 0.6] }]"),
        "fitness-distance",
    );
    assert_eq!(style(&first, "qsa"), style(&second, "qsa"));
    assert_eq!(style(&first, "&lt;b&gt;焼"), style(&second, "cga"));
    let labels = ["cga", "rpso", "qsa", "qsa[cooling=0.5]", "qsa[cooling=0.6]"];
    assert_eq!(
        HashSet::from(labels.map(|label| style(&second, label).0)).len(),
        5
    );
}

#[test]
fn every_setting_of_a_large_sweep_has_a_label_of_its_own() {
    let lab = ran("trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 10\n\
         solver = [{ name = 'sa', temperature = [0.3, 0.4, 0.5], cooling = [0.9, 0.99, 0.999], patience = [5, 10, 20, 40] }]");
    let svg = plot(&lab, "times");
    let labels: HashSet<_> = texts(&svg)
        .into_iter()
        .filter(|text| text.starts_with("sa["))
        .collect();
    assert_eq!(labels.len(), 36);
    assert!(svg.contains("sa[temperature, cooling, patience]"));
    assert!(plot(&lab, "heat-map-3 --solver sa").contains("<title>5, 0.9: never solved<"));
}

#[test]
fn unlike_controls_get_an_axis_each() {
    let lab = ran(FAILING);
    for (figure, axis, own, other) in [
        ("samples-control", "Temperature", "sa", "qsa"),
        ("samples-control-2", "Swaps", "qsa", "sa"),
    ] {
        let svg = plot(&lab, figure);
        assert!(svg.contains(axis) && texts(&svg).contains(&own) && !texts(&svg).contains(&other));
    }
}

#[test]
fn failures_are_measured_against_the_only_solution() {
    let lab = ran(
        "trials = 3\npuzzles = 'p.txt'\nbudget.evaluations = 300\nlog.traces = false\nsolver = [{ name = 'sa' }]",
    );
    lab.command("report @out --puzzle p.txt:2").succeeded();
    let solution = &lab.rows("out/puzzles.csv")[1]["smallest"];
    let trials = lab.rows("out/trials.csv");
    let end = |trial: &Row| {
        (
            trial["best_fitness"].parse::<usize>().unwrap(),
            differing(&trial["grid"], solution),
        )
    };
    let mut expected: Vec<_> = trials
        .iter()
        .filter(|trial| trial["puzzle"] == "p.txt:2")
        .map(end)
        .collect();
    let nearest = *expected.iter().min_by_key(|(fitness, _)| *fitness).unwrap();
    let mut plotted = Vec::new();
    for row in lab.rows("out/report/fitness-distance.csv") {
        let [fitness, distance, trials] =
            ["fitness", "distance", "trials"].map(|key| row[key].parse().unwrap());
        plotted.extend(vec![(fitness, distance); trials]);
    }
    expected.sort_unstable();
    plotted.sort_unstable();
    assert_eq!(plotted, expected);
    let cells = lab.rows("out/report/failed-grid-1.csv");
    assert_eq!(
        cells.iter().filter(|cell| cell["wrong"] == "true").count(),
        nearest.1
    );

    // Of several solutions, the stored one need not be the nearest.
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 5\nsolver = [{ name = 'sa' }]",
    );
    lab.write("p.txt", format!("1{}", ".".repeat(80)));
    lab.run("out").succeeded();
    let caption = lab
        .command("plot @out failed-grid-1 --out @f.svg")
        .succeeded()
        .replace('\n', " ");
    assert!(caption.contains("several solutions") && !texts(&lab.read("f.svg")).contains(&"wrong"));
    lab.command("plot @out fitness-distance --out @f.svg")
        .refused(&["no figure"]);
}

/// Two classes of puzzles, on which `sa` sometimes fails.
const GROUPED: &str = "trials = 5\nbudget.evaluations = 8000\ngroup_by = 'givens'\n\
    generate = [{ givens = 34, count = 2 }, { givens = 60, count = 3 }]\n\
    solver = [{ name = 'sa' }, { name = 'hgasa' }, { name = 'cga' }]";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// A solver's ERT on each puzzle that has this many givens, capped at ten budgets.
fn erts(lab: &Lab, solver: &str, givens: &[&str]) -> Vec<f64> {
    let (trials, mut puzzles) = (lab.rows("out/trials.csv"), lab.rows("out/puzzles.csv"));
    puzzles.retain(|puzzle| givens.contains(&&*puzzle["givens"]));
    let ert = |puzzle: &Row| {
        let is_own = |row: &&Row| row["solver"] == solver && row["puzzle"] == puzzle["puzzle"];
        let own = trials.iter().filter(is_own);
        let solved = own.clone().filter(|row| row["solved"] == "true").count();
        (own.map(|row| number(row, "evaluations")).sum::<f64>() / solved as f64).min(80_000.0)
    };
    puzzles.iter().map(ert).collect()
}

#[track_caller]
fn assert_typical(found: f64, erts: &[f64]) {
    let expected = erts.iter().product::<f64>().powf(1.0 / erts.len() as f64);
    assert!((found / expected - 1.0).abs() < 1e-9, "{found} {expected}");
}

#[test]
fn figures_of_cost_agree_with_the_trials() {
    let lab = ran(GROUPED);
    lab.command("report @out").succeeded();
    let (all, of_sa) = (["34", "60"], |file: &str| {
        let rows = lab.rows(&format!("out/report/{file}.csv")).into_iter();
        Vec::from_iter(rows.filter(|row| row["solver"] == "sa"))
    });
    let own = erts(&lab, "sa", &all);
    assert_typical(number(&of_sa("ert")[0], "typical_ert"), &own);
    assert_typical(number(of_sa("cutoff").last().unwrap(), "typical_ert"), &own);
    assert_eq!(of_sa("groups").len(), 2);
    for row in of_sa("groups") {
        let erts = erts(&lab, "sa", &[&row["value"]]);
        assert_typical(number(&row, "typical_ert"), &erts);
    }
    let points = lab.rows("out/report/scatter.csv");
    for side in ["x", "y"] {
        let plotted = points.iter().map(|row| number(row, &format!("ert_{side}")));
        let solver = &points[0][&format!("solver_{side}")];
        assert_eq!(Vec::from_iter(plotted), erts(&lab, solver, &all));
    }
    let [by_count, by_time] = ["convergence", "convergence-seconds"].map(of_sa);
    let end = |rows: &[Row]| number(rows.last().unwrap(), "upper_quartile");
    assert_eq!(end(&by_count), end(&by_time));
    assert!(!lab.has("out/report/convergence-puzzle-1.svg"));
    assert!(texts(&plot(&lab, "convergence-puzzle-5")).contains(&"4"));
    let scatter = plot(&lab, "scatter --solver cga --solver sa --group 60");
    assert!(scatter.contains("cga against sa") && scatter.matches("<title>").count() == 3);
}

#[test]
fn a_table_has_the_chosen_columns_rows_and_group() {
    let lab = ran(GROUPED);
    let request = "table @out ranking --column typical_evaluations --column trials --solver sa";
    lab.command(&format!("{request} --group 60 --out @t.csv"))
        .succeeded();
    assert!(lab.read("t.csv").starts_with(
        "solver,typical_evaluations,typical_evaluations_low,typical_evaluations_high,trials\n"
    ));
    let [row] = &lab.rows("t.csv")[..] else {
        panic!("{}", lab.read("t.csv"));
    };
    assert_eq!(row["trials"], "15");
    let found = number(row, "typical_evaluations");
    assert_typical(found, &erts(&lab, "sa", &["60"]));
    lab.command(&format!("{request} --out @t.tex")).succeeded();
    assert!(lab.read("t.tex").contains("{@{}lrr@{}}"));
    for (request, phrase) in [
        ("rankin", "ranking"),
        ("ranking --column trails", "nearest is \"trials\""),
        ("ranking --group 61", "34, 60"),
        ("ranking --out @out/trials.txt", ".tex, .md or .csv"),
        ("ranking --out @out/../out/trials.csv", "stored results"),
        ("by-puzzle --solver sa", "no row for each solver"),
    ] {
        lab.command(&format!("table @out {request}"))
            .refused(&[phrase]);
    }
}

#[cfg(unix)]
#[test]
fn a_program_without_a_count_is_drawn_only_against_time() {
    let bench = env!("CARGO_BIN_EXE_sudoku-bench");
    let lab = ran(&format!(
        "trials = 2\npuzzles = 'p.txt'\nbudget = {{ evaluations = 20000, seconds = 20 }}\n\
         solver = [{{ name = 'sa' }}, {{ name = 'outside', command = ['{bench}', 'solve', '-'] }}]"
    ));
    for (figure, is_drawn) in [
        ("convergence", false),
        ("ecdf-evaluations", false),
        ("convergence-seconds", true),
        ("ecdf-seconds", true),
    ] {
        let svg = plot(&lab, figure);
        assert_eq!(texts(&svg).contains(&"outside"), is_drawn, "{figure}");
    }
    let exported = lab.command("export @out --format ioh --out @ioh").stderr;
    assert!(exported.contains("no count") && !lab.has("ioh/2-outside"));
}

/// The digits of each frame of a replay, with 0 for a blank.
fn frames(lab: &Lab, choice: &str) -> Vec<Vec<u8>> {
    lab.command(&format!("replay @out {choice} --out @r.html"))
        .succeeded();
    let page = lab.read("r.html");
    assert!(page.len() < 2_000_000 && !page.contains("<b>焼"));
    let (_, film) = page.split_once("application/json\">").unwrap();
    let film: serde_json::Value =
        serde_json::from_str(film.split("</script>").next().unwrap()).unwrap();
    let digits = |frame: &serde_json::Value| {
        let codes = frame["cells"].as_str().unwrap();
        let places = (0..codes.len()).step_by(2);
        places
            .map(|at| u8::from_str_radix(&codes[at..at + 2], 16).unwrap() / 2)
            .collect()
    };
    film["frames"]
        .as_array()
        .unwrap()
        .iter()
        .map(digits)
        .collect()
}

#[test]
fn a_replay_ends_on_the_stored_grid() {
    let timed = FAILING.replace(
        "evaluations = 300\nlog.sample_every = 50",
        "seconds = 0.002",
    );
    for lab in [ran(FAILING), ran(&timed)] {
        let trials = lab.rows("out/trials.csv");
        for trial in trials
            .iter()
            .filter(|trial| (&*trial["puzzle"], &*trial["replicate"]) == ("p.txt:3", "2"))
        {
            let frames = frames(
                &lab,
                &format!(
                    "--solver {} --puzzle p.txt:3 --replicate 2",
                    trial["solver"]
                ),
            );
            let last: String = frames.last().unwrap().iter().map(u8::to_string).collect();
            assert_eq!(last, trial["grid"].replace('/', "").replace('.', "0"));
            assert!(frames.len() > 1 || trial["stop"] == "seconds");
        }
    }
}

#[test]
fn the_replay_of_a_large_grid_is_thinned() {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 3000\nsolver = [{ name = 'sa' }]",
    );
    let row = |row: usize| {
        let cell = |column: usize| {
            if (row + column).is_multiple_of(7) {
                0
            } else {
                (row * 6 + row / 6 + column) % 36 + 1
            }
        };
        (0..36)
            .map(|column| format!("{} ", cell(column)))
            .collect::<String>()
            + "\n"
    };
    lab.write("p.txt", (0..36).map(row).collect::<String>());
    lab.run("out").succeeded();
    let count = frames(&lab, "--solver sa --puzzle p.txt:1").len();
    assert!((100..600).contains(&count), "{count}");
}

#[test]
fn a_trial_that_cannot_be_repeated_is_refused() {
    let lab = ran(
        "trials = 2\npuzzles = 'p.txt'\nbudget.evaluations = 300\nsolver = [{ name = 'sa' }, { name = 'exact' }]",
    );
    let replay = |choice: &str| {
        lab.command(&format!(
            "replay @out --puzzle p.txt:1 --out @r.html --solver {choice}"
        ))
    };
    replay("exact").refused(&["exact method"]);
    replay("sb").refused(&["the choices are sa, exact"]);
    replay("sa --replicate 3").refused(&["replicates are 1 to 2"]);
    lab.command("replay @out --puzzle p.txt:1 --solver sa --out @out/trials.csv")
        .refused(&[".html"]);

    let trials = lab.rows("out/trials.csv");
    lab.edit(
        "out/trials.csv",
        &trials[0]["grid"],
        &lab.rows("out/puzzles.csv")[0]["grid"],
    );
    replay("sa").refused(&["replicate 1 of sa on p.txt:1", "another grid"]);
    lab.edit("out/manifest.json", "\"revision\": ", "\"revision\": 9");
    replay("sa --replicate 2").refused(&["sa", "revision"]);
    assert!(!lab.has("r.html"));
}
