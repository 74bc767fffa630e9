//! Published studies, and comparisons within a results folder and between two.

use std::collections::BTreeSet;

use sudoku_bench::experiment::Experiment;

use crate::lab::{EASY, Lab, Row};

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// The ERT in evaluations of the trials that `keep` picks.
fn ert(trials: &[Row], keep: impl Fn(&Row) -> bool) -> f64 {
    let kept = || trials.iter().filter(|trial| keep(trial));
    let spent: f64 = kept().map(|trial| number(trial, "evaluations")).sum();
    spent / kept().filter(|trial| trial["solved"] == "true").count() as f64
}

/// The typical ERT of the same.
fn typical(trials: &[Row], budget: f64, keep: impl Fn(&Row) -> bool) -> f64 {
    let puzzles: BTreeSet<_> = column(trials, "puzzle").into_iter().collect();
    let on = |puzzle: &&str| ert(trials, |trial| keep(trial) && trial["puzzle"] == *puzzle);
    let logs = puzzles
        .iter()
        .map(|puzzle| on(puzzle).min(10.0 * budget).ln());
    (logs.sum::<f64>() / puzzles.len() as f64).exp()
}

fn is_close(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-9
}

#[test]
fn every_study_is_listed_and_takes_any_seed() {
    let lab = Lab::new("");
    let list = lab.command("reproduce --list").succeeded();
    let names: Vec<_> = list
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    for entry in std::fs::read_dir("experiments/studies").unwrap() {
        let path = entry.unwrap().path();
        assert!(
            names.contains(&path.file_stem().unwrap().to_str().unwrap()),
            "{path:?}"
        );
    }
    // The figures of a study must name puzzles that another seed has too.
    for study in sudoku_bench::experiment::Reproduction::ALL {
        let mut specification = study.specification();
        specification.seed = Some(99);
        let registry = sudoku_bench::solvers::Registry::standard();
        assert!(
            Experiment::new(&specification, &registry).is_ok(),
            "{}",
            study.name()
        );
    }
    lab.command("reproduce perez-marwala")
        .refused(&["no study", "perez-marwala-2008"]);
}

#[test]
fn the_reproduction_keeps_the_papers_pattern() {
    let lab = Lab::new("");
    lab.command("reproduce --trials 1 --no-report --out @out")
        .succeeded();
    let trials = lab.rows("out/trials.csv");
    let of = |solver| trials.iter().filter(move |trial| trial["solver"] == solver);
    for (solver, expected) in [
        ("cga", 9..=10),
        ("hgasa", 10..=10),
        ("sa", 10..=10),
        ("rpso", 7..=10),
        ("qsa", 1..=8),
        ("cga-vector", 0..=0),
        ("rpso-vector", 0..=0),
    ] {
        let solved = of(solver).filter(|trial| trial["solved"] == "true").count();
        assert!(
            of(solver).count() == 10 && expected.contains(&solved),
            "{solver}: {solved}"
        );
    }
    assert!(of("qsa").all(|trial| ["solved", "finished"].contains(&trial["stop"].as_str())));
    let [hgasa, cga, qsa] =
        ["hgasa", "cga", "qsa"].map(|name| ert(&trials, |trial| trial["solver"] == name));
    assert!(hgasa < cga && hgasa < qsa, "{hgasa}, {cga}, {qsa}");
}

#[test]
fn the_reproductions_verdicts_come_from_the_data_and_do_not_outrun_it() {
    let lab = Lab::new("");
    // With one cell empty, even the methods that "never solve" do.
    let printed = lab
        .command("reproduce --puzzles .234341221434321 --trials 3 --out @out")
        .succeeded();
    for words in [
        "stand-ins",
        "compatibility, not confirmation",
        "2008",
        "stops by itself",
    ] {
        assert!(printed.replace('\n', " ").contains(words), "{words}");
    }
    let claims = lab.rows("out/report/claims.csv");
    let (no, open) = ("does not hold", "undecided");
    assert_eq!(
        column(&claims, "verdict"),
        [open, open, no, no, open, open, open, open]
    );
    assert_eq!(column(&claims, "evidence")[..5], ["3 of 3"; 5]);
    assert!(claims[3]["claim"].contains("rpso-vector"));
    assert_eq!(claims[5]["source"], "this experiment");
    let page = lab.read("out/report/index.html");
    assert!(page.contains("1.45 s") && page.contains("42,700"));
    assert!(page.find("The claims").unwrap() < page.find("Ranking by").unwrap());
}

#[test]
fn paper_mode_follows_methods_and_not_labels() {
    let lab = Lab::new(
        "paper = true\ntrials = 12\npuzzles = 'p.txt'\nbudget.evaluations = 1\nlog.traces = false\n\
         solver = [{ name = 'hgasa', label = 'mine', restart = [50, 60] }, { name = 'sa', label = 'qsa' }]",
    );
    lab.command("run @e.toml --out @out").succeeded();
    let claims = lab.rows("out/report/claims.csv");
    assert_eq!(
        column(&claims, "criterion"),
        ["mine[restart=50] solves at least 90%"]
    );
    assert_eq!(claims[0]["verdict"], "does not hold");
    assert_eq!(
        column(&lab.rows("out/report/published.csv"), "solver"),
        ["mine[restart=50]"; 4]
    );
    assert_eq!(
        column(&lab.rows("out/report/readings.csv"), "solver"),
        ["mine[restart=60]"]
    );
}

const STUDY: &str = r#"
trials = 20
puzzles = "p.csv"
group_by = "class"
baseline = "hot"
notes = ["<i>A note</i>"]
budget.evaluations = 40_000
log.traces = false
solver = [{ name = "sa" }, { name = "sa", label = "hot", temperature = 50, cooling = 1 }]
published = [
    { source = "=A", solver = "sa", trials = 100, solved = 99, mean_evaluations = 9 },
    { source = "=A", solver = "hot", group = "x", trials = 100, solved = 0 },
    { source = "=A", solver = "hot", puzzle = "c", trials = 100, solved = 90 },
    { source = "=A", solver = "hot", puzzle = "c", trials = 100, solved = 90, limit_evaluations = 1e6 },
    { source = "=A", solver = "hot", puzzle = "c", trials = 2, solved = 0, best_seconds = 3 },
]
claim = [
    { statement = "a", solver = "hot", at_most = 0.1 },
    { statement = "b", solver = "hot", solves = "never" },
    { statement = "c", order = ["sa", "hot"], by = "evaluations" },
    { statement = "d", order = ["hot", "sa"], by = "success", group = "y" },
]
"#;

fn study() -> Lab {
    let lab = Lab::new(STUDY);
    let rows = EASY
        .lines()
        .zip(["a,x", "b,x", "c,y"])
        .map(|(grid, rest)| format!("{grid},{rest}\n"));
    lab.write(
        "p.csv",
        "puzzle,id,class\n".to_owned() + &rows.collect::<String>(),
    );
    lab
}

#[test]
fn a_users_study_gets_verdicts_groups_and_a_baseline() {
    let lab = study();
    let printed = lab.command("run @e.toml --out @out").succeeded();
    assert!(
        printed.contains("2 hold, 1 does not hold and 1 is undecided"),
        "{printed}"
    );
    let text = lab.read("out/report/published.csv");
    assert!(text.starts_with("source,solver,puzzle,statistic,published,ours,low,high,verdict\n"));
    assert!(!text.contains("\n=A") && !lab.read("out/report/index.html").contains("<i>"));
    assert_eq!(
        column(&lab.rows("out/report/published.csv"), "verdict"),
        [
            "agrees",
            "differs",
            "agrees",
            "differs",
            "undecided",
            "undecided",
            "undecided"
        ]
    );
    assert_eq!(
        column(&lab.rows("out/report/claims.csv"), "verdict"),
        ["holds", "undecided", "holds", "does not hold"]
    );

    let (trials, groups) = (
        lab.rows("out/trials.csv"),
        lab.rows("out/report/by-group.csv"),
    );
    assert!(
        lab.read("out/report/by-group.csv")
            .starts_with("group,solver,trials,solved,")
    );
    assert_eq!(column(&groups, "group"), ["x", "x", "y", "y"]);
    assert_eq!(column(&groups, "trials"), ["40", "40", "20", "20"]);
    let solved_in_y = |trial: &Row| trial["puzzle"] == "c" && trial["solved"] == "true";
    assert!(is_close(
        number(&groups[2], "mean_evaluations"),
        ert(&trials, solved_in_y)
    ));
    assert_eq!(groups[3]["mean_evaluations"], "");

    let against = &lab.rows("out/report/baseline.csv")[0];
    assert_eq!([&against["solver"], &against["verdict"]], ["sa", "better"]);
    let sa = typical(&trials, 40_000.0, |trial| trial["solver"] == "sa");
    assert!(is_close(number(against, "ert_ratio"), sa / 400_000.0));
    let overview = lab.command("claims @out @out --format csv").succeeded();
    assert_eq!(overview.lines().count(), 11);
}

#[test]
fn a_study_that_makes_no_sense_is_refused_with_its_line() {
    for (from, to, words) in [
        (
            "solver = \"sa\", trials",
            "solver = \"sb\", trials",
            &["11", "no solver \"sb\""],
        ),
        ("group = \"x\"", "group = \"z\"", &["12", "no group \"z\""]),
        (
            "solved = 90 }",
            "solved = 101 }",
            &["13", "more than trials"],
        ),
        ("trials = 2, ", "", &["15", "needs trials"]),
        ("at_most = 0.1", "at_most = 10", &["18", "from 0 to 1"]),
        (
            ", by = \"evaluations\"",
            "",
            &["20", "what the order is in"],
        ),
        (
            "[\"hot\", \"sa\"]",
            "[\"hot\", \"hot\"]",
            &["21", "no solver twice"],
        ),
    ] {
        let lab = study();
        lab.edit("e.toml", from, to);
        lab.command("run @e.toml --dry-run --out @out")
            .refused(words);
    }
}

#[test]
fn a_sweep_of_two_parameters_shows_the_effect_of_each() {
    let lab = Lab::new(
        "trials = 3\npuzzles = 'p.txt'\nbudget.evaluations = 20_000\nlog.traces = false\n\
         solver = [{ name = 'sa', cooling = 1, temperature = [0.4, 50], patience = [20, 21] }]",
    );
    lab.write("p.txt", EASY);
    lab.command("run @e.toml --out @out").succeeded();
    let (trials, effects) = (
        lab.rows("out/trials.csv"),
        lab.rows("out/report/effects.csv"),
    );
    assert_eq!(
        column(&effects, "verdict"),
        ["reference", "worse", "reference", "undecided"]
    );
    let [first, second] = ["=20]", "=21]"]
        .map(|end| typical(&trials, 20_000.0, |trial| trial["solver"].ends_with(end)));
    assert!(is_close(number(&effects[3], "ert_ratio"), second / first));
    let printed = lab.read("out/report/effects.md");
    for row in &effects {
        assert!(
            printed.contains(&format!("\n| {} |", row["parameter"])),
            "{printed}"
        );
    }

    // These puzzles all have 34 givens, so only the other features can say anything.
    let features = &lab.rows("out/report/features.csv")[0];
    assert!(features["givens"].is_empty() && number(features, "search_space").abs() <= 1.0);
    assert_eq!(
        column(&lab.rows("out/report/puzzle-features.csv"), "givens"),
        ["34.0"; 10]
    );
}

#[test]
fn compare_pairs_seeds_and_says_what_changed() {
    let lab = Lab::new(
        "trials = 10\npuzzles = 'p.txt'\nbudget.evaluations = 30_000\n\
         solver = [{ name = 'sa', label = 'kept' }, { name = 'sa', cooling = 1, temperature = 50 }]",
    );
    lab.run("old").succeeded();
    // More trials, and the same puzzles under other names, with one more.
    lab.edit("e.toml", "trials = 10", "trials = 12");
    lab.edit("e.toml", "temperature = 50", "temperature = 0.4");
    lab.write(
        "p.txt",
        format!("{}{}", &EASY[3 * 82..4 * 82], &EASY[..3 * 82]),
    );
    lab.run("new").succeeded();
    let printed = lab.command("compare @old @new").succeeded();
    for words in [
        "sa: temperature 50 → 0.4",
        "trials 10 → 12",
        "new folder, and not compared: 1 puzzle",
    ] {
        assert!(printed.contains(words), "{words} in {printed}");
    }
    let rows = |folders| {
        lab.write(
            "c.csv",
            lab.command(&format!("compare {folders} --csv")).succeeded(),
        );
        lab.rows("c.csv")
    };
    let forward = rows("@old @new");
    assert_eq!(column(&forward, "verdict"), ["same", "better"]);
    assert_eq!(column(&forward, "new_trials"), ["30", "30"]);
    assert_eq!(
        [&forward[0]["ert_ratio_low"], &forward[0]["ert_ratio_high"]],
        ["1", "1"]
    );
    assert_eq!(column(&rows("@new @old"), "verdict"), ["same", "worse"]);

    lab.edit("e.toml", "trials = 12", "trials = 12\nseed = 2");
    lab.run("reseeded").succeeded();
    let reseeded = &rows("@old @reseeded")[0];
    assert_eq!(
        [&reseeded["verdict"], &reseeded["new_trials"]],
        ["undecided", "30"]
    );

    lab.write("p.txt", &EASY[9 * 82..]);
    lab.run("other").succeeded();
    lab.command("compare @old @other")
        .refused(&["share no puzzle"]);
    lab.command("claims @old").refused(&["[[claim]]"]);
}
