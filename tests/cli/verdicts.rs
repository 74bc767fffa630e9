//! Ways to win without being better, and sentences that must not be printed unless they are true.

use serde_json::{Value, json};

use crate::lab::{EASY, Lab, Row};

/// What a command printed, with its lines joined.
fn prose(lab: &Lab, command: &str) -> String {
    lab.command(command).succeeded().replace('\n', " ")
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in: {text}");
}

fn overall(lab: &Lab, solver: &str) -> Row {
    let mut rows = lab.rows("out/report/summary.csv").into_iter();
    rows.find(|row| row["solver"] == solver && row["puzzle"] == "all")
        .unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Changes what is stored of the first setting, as if it had been another kind of solver.
fn restate(lab: &Lab, keys: Value) {
    let mut manifest: Value = serde_json::from_str(&lab.read("out/manifest.json")).unwrap();
    for (key, value) in keys.as_object().unwrap() {
        manifest["experiment"]["solvers"][0][key] = value.clone();
    }
    lab.write("out/manifest.json", manifest.to_string());
}

/// Changes each row of a folder's trials, and keeps those for which `edit` says so.
fn rewrite(lab: &Lab, out: &str, mut edit: impl FnMut(&mut Row) -> bool) {
    let name = format!("{out}/trials.csv");
    let (text, mut rows) = (lab.read(&name), lab.rows(&name));
    rows.retain_mut(&mut edit);
    let header = text.lines().next().unwrap();
    let line = |row: &Row| {
        header
            .split(',')
            .map(|key| &*row[key])
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    lab.write(
        &name,
        format!("{header}\n{}", rows.iter().map(line).collect::<String>()),
    );
}

/// Sets a column in the rows of the setting `a`.
fn set(lab: &Lab, column: &str, value: impl Fn(&Row) -> String) {
    rewrite(lab, "out", |row| {
        if row["solver"] == "a" {
            row.insert(column.to_owned(), value(row));
        }
        true
    });
}

/// Two copies of annealing, which solve every trial of six puzzles.
fn twins() -> Lab {
    let lab = Lab::new(
        "trials = 5\ngenerate = { givens = 48, count = 6 }\nbudget.evaluations = 100_000\nlog.traces = false\nbaseline = 'b'\n\
         solver = [{ name = 'sa', label = 'a' }, { name = 'sa', label = 'b' }]",
    );
    lab.run("out").succeeded();
    lab
}

fn cheapen(lab: &Lab) {
    set(lab, "evaluations", |row| {
        (number(row, "evaluations") / 4.0).ceil().to_string()
    });
}

#[test]
fn a_solver_that_gives_up_on_hard_puzzles_does_not_win() {
    let lab = Lab::new(
        "trials = 10\nbudget.evaluations = 60_000\nlog.traces = false\nbaseline = 'sa'\n\
         generate = [{ givens = 54, count = 20 }, { givens = 34, unique = true, count = 3 }]\n\
         solver = [{ name = 'sa' }, { name = 'qsa', label = 'quitter', strength = 1, chains = 1, chain_length = 1000 }]",
    );
    let printed = prose(&lab, "run @e.toml --out @out");
    let [sa, quitter] = ["sa", "quitter"].map(|solver| overall(&lab, solver));
    assert!(number(&quitter, "ert_evaluations") < number(&sa, "ert_evaluations"));
    assert!(number(&quitter, "typical_evaluations") > number(&sa, "typical_evaluations"));
    assert_eq!(
        [&sa, &quitter].map(|row| &row["typical_evaluations_capped"]),
        ["0", "2"]
    );
    assert_eq!(lab.rows("out/report/ranking.csv")[0]["solver"], "sa");
    assert_ne!(lab.rows("out/report/baseline.csv")[0]["verdict"], "better");
    assert!(!printed.contains("quitter wins"), "{printed}");
}

#[test]
fn the_cheaper_does_not_win_while_it_solves_fewer() {
    let lab = twins();
    // It is a hundred times as cheap, but fails three trials in five.
    set(&lab, "evaluations", |row| {
        (number(row, "evaluations") / 100.0).ceil().to_string()
    });
    for (column, failed) in [
        ("solved", "false"),
        ("stop", "finished"),
        ("best_fitness", "2"),
        ("is_smallest", ""),
    ] {
        set(&lab, column, |row| {
            if number(row, "replicate") > 2.0 {
                failed.to_owned()
            } else {
                row[column].clone()
            }
        });
    }
    assert_says(
        &prose(&lab, "report @out"),
        "a leads on evaluations, but it solves fewer puzzles than b",
    );
    assert_eq!(
        lab.rows("out/report/baseline.csv")[0]["verdict"],
        "undecided"
    );
}

#[test]
fn a_count_on_the_solvers_word_ranks_only_if_its_author_vouches() {
    let lab = twins();
    cheapen(&lab);
    assert_says(&prose(&lab, "report @out"), "a wins on evaluations");

    set(&lab, "counted", |_| "solver".to_owned());
    restate(&lab, json!({ "origin": "function", "vouched": false }));
    let printed = prose(&lab, "report @out");
    assert_says(&printed, "Ranking by typical ERT in CPU time");
    assert_says(
        &printed,
        "Evaluations get no verdict, since the count of a is the solver's own word",
    );
    assert_says(
        &prose(&lab, "report @out --rank-by evaluations"),
        "a leads on evaluations, but the count",
    );

    restate(&lab, json!({ "vouched": true }));
    let printed = prose(&lab, "report @out");
    assert_says(&printed, "a wins on evaluations");
    assert_says(&printed, "for which its author vouches");
}

#[test]
fn no_win_rests_on_searching_past_a_rivals_budget_of_evaluations() {
    let lab = twins();
    // `b` runs out of evaluations after a second in four trials of five, and needs that long for
    // the fifth. `a` solves everything in a little more, or a little less.
    let verdict = |counted: &str, seconds: &str| {
        rewrite(&lab, "out", |row| {
            let fails = number(row, "replicate") > 1.0;
            let changes = match &*row["solver"] {
                "a" => vec![("cpu_seconds", seconds), ("counted", counted)],
                _ if fails => vec![
                    ("cpu_seconds", "1"),
                    ("solved", "false"),
                    ("stop", "evaluations"),
                    ("best_fitness", "2"),
                ],
                _ => vec![("cpu_seconds", "1")],
            };
            for (column, value) in changes {
                row.insert(column.to_owned(), value.to_owned());
            }
            true
        });
        prose(&lab, "report @out --rank-by seconds")
    };
    restate(&lab, json!({ "origin": "function", "vouched": false }));
    assert_says(
        &verdict("solver", "1.2"),
        "a leads on CPU time, but it could search on where the budget of evaluations stopped b",
    );
    assert_eq!(
        lab.rows("out/report/baseline.csv")[0]["reason"],
        "the budget of evaluations stopped only one of them"
    );
    assert_says(&verdict("solver", "0.8"), "a wins on CPU time");
    // The same budget held for one whose evaluations the bench counted.
    assert_says(&verdict("bench", "1.2"), "a wins on CPU time");
}

#[test]
fn the_note_of_a_table_names_only_the_solvers_of_its_rows() {
    let lab = Lab::new(
        "trials = 2\ngenerate = { givens = 30, count = 2 }\nbudget.evaluations = 500\n\
         solver = [{ name = 'sa' }, { name = 'qsa', chains = 1, chain_length = 10 }]",
    );
    lab.run("out").succeeded();
    let all = prose(&lab, "table @out ranking --column success");
    assert_says(&all, "the cap: 2 for sa and 2 for qsa.");
    assert_says(&all, "with budget left: 4 for qsa.");
    let chosen = prose(&lab, "table @out ranking --solver sa");
    assert_says(&chosen, "the cap: 2 for sa.");
    assert!(
        !chosen.contains("qsa") && !chosen.contains("budget left"),
        "{chosen}"
    );
}

#[test]
fn a_missing_count_is_no_cheap_one() {
    let lab = twins();
    set(&lab, "counted", |_| "none".to_owned());
    set(&lab, "evaluations", |_| String::new());
    assert_says(
        &prose(&lab, "report @out --rank-by evaluations"),
        "b leads on evaluations, but",
    );
    let row = overall(&lab, "a");
    assert!(
        row.iter()
            .all(|(column, value)| !column.contains("evaluations") || value.is_empty()),
        "{row:?}"
    );
}

#[test]
fn no_verdict_rests_on_a_solver_that_ignores_its_seed() {
    let lab = twins();
    cheapen(&lab);
    restate(&lab, json!({ "origin": "function", "repeats": false }));
    assert_says(&prose(&lab, "report @out"), "but no verdict can rest on a");
    assert_eq!(
        lab.rows("out/report/baseline.csv")[0]["verdict"],
        "undecided"
    );

    restate(&lab, json!({ "repeats": true }));
    set(&lab, "evaluations", |_| "20".to_owned());
    let ran = lab.command("report @out");
    assert_says(&ran.stderr, "The replicates of a are identical");
    assert!(!ran.succeeded().contains("wins"));
}

#[test]
fn time_gets_a_verdict_between_runs_only_beyond_their_drift() {
    let lab = twins();
    lab.run("new").succeeded();
    let verdicts = |factor: f64| {
        for (out, factor) in [("out", 1.0), ("new", factor)] {
            rewrite(&lab, out, |row| {
                row.insert(
                    "cpu_seconds".to_owned(),
                    (factor * number(row, "evaluations") / 1e6).to_string(),
                );
                true
            });
        }
        lab.write(
            "c.csv",
            lab.command("compare @out @new --rank-by seconds --csv")
                .succeeded(),
        );
        let row = &lab.rows("c.csv")[0];
        format!("{}, {}", row["verdict"], row["verdict_evaluations"])
    };
    assert_eq!(
        [1.6, 2.0, 0.5].map(verdicts),
        ["undecided, same", "worse, same", "better, same"]
    );

    // Settings that began together stay comparable when more trials are added.
    lab.edit("e.toml", "trials = 5", "trials = 6");
    lab.run("out").succeeded();
    let quicken = |solver: &str| {
        rewrite(&lab, "out", |row| {
            let factor = if row["solver"] == solver {
                0.7e-6
            } else {
                1e-6
            };
            row.insert(
                "cpu_seconds".to_owned(),
                (factor * number(row, "evaluations")).to_string(),
            );
            true
        });
        prose(&lab, "report @out --rank-by seconds")
    };
    assert_says(&quicken("a"), "a wins on CPU time");

    // A setting that is added later is timed in another run too.
    lab.edit(
        "e.toml",
        "label = 'b' }",
        "label = 'b' }, { name = 'sa', label = 'late' }",
    );
    lab.run("out").succeeded();
    assert_says(&quicken("late"), "was timed in another run");
}

#[test]
fn an_unfinished_run_says_what_it_has_solved_even_while_it_runs() {
    let lab = twins();
    rewrite(&lab, "out", |row| {
        row["replicate"] == if row["solver"] == "a" { "1" } else { "2" }
    });
    let running = std::fs::File::open(lab.path("out/.lock")).unwrap();
    running.lock().unwrap();
    assert_says(
        &prose(&lab, "report @out"),
        "Of the 12 trials so far, 12 found a solution.",
    );
    let progress = &lab.rows("out/report/progress.csv")[1];
    assert_eq!(
        [
            &progress["solver"],
            &progress["solved"],
            &progress["planned"]
        ],
        ["b", "6", "30"]
    );
}

#[test]
fn nobody_comes_nearest_by_a_tie_or_by_an_error() {
    let lab = Lab::new(
        "trials = 2\npuzzles = 'p.txt'\nbudget.evaluations = 5\nlog.traces = false\n\
         solver = [{ name = 'sa', label = 'a' }, { name = 'sa', label = 'b' }, { name = 'sa', label = 'c' }]",
    );
    assert_says(
        &prose(&lab, "run @e.toml --out @out"),
        "a, b and c came equally near",
    );
    assert!(
        !lab.read("out/report/index.html")
            .contains("puzzles, hardest first")
    );
    set(&lab, "stop", |_| "error".to_owned());
    set(&lab, "best_fitness", |_| "1".to_owned());
    assert_says(&prose(&lab, "report @out"), " b and c came equally near");
    assert_eq!(lab.rows("out/report/ranking.csv")[2]["solver"], "a");
    rewrite(&lab, "out", |row| {
        row.insert("stop".to_owned(), "error".to_owned()).is_some()
    });
    assert_says(
        &prose(&lab, "report @out"),
        "Every trial ended in an error.",
    );
}

#[test]
fn many_numbers_are_grouped_in_bins() {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.csv'\ngroup_by = 'rating'\nbudget.evaluations = 1\nsolver = [{ name = 'sa' }]",
    );
    let rows = (1..=18)
        .rev()
        .map(|rating| format!("{},{rating}\n", &EASY[..81]));
    lab.write(
        "p.csv",
        "puzzle,rating\n".to_owned() + &rows.collect::<String>(),
    );
    lab.command("run @e.toml --out @out").succeeded();
    let groups: Vec<_> = lab
        .rows("out/report/by-group.csv")
        .iter()
        .map(|row| row["group"].clone())
        .collect();
    assert_eq!(
        groups,
        [
            "1 to 3", "4 to 6", "7 to 9", "10 to 12", "13 to 15", "16 to 18"
        ]
    );
}
