//! Experiment files, seeds and what a run stores.

use std::collections::BTreeSet;

use crate::lab::{EASY, Lab};
use crate::support::bench;

const EXPERIMENT: &str = r#"seed = 5
trials = 2
puzzles = ["p.txt"]

[budget]
evaluations = 20_000

[[solver]]
name = "hgasa"

[[solver]]
name = "sa"
label = "fixed"
cooling = 1.0
temperature = [0.3, 0.50]
"#;

#[test]
fn rows_do_not_depend_on_threads_or_on_the_rest_of_the_experiment() {
    let lab = Lab::new(EXPERIMENT);
    lab.run("one --threads 1").succeeded();
    lab.run("five --threads 5").succeeded();
    assert_eq!(lab.timeless("one"), lab.timeless("five"));

    lab.edit("e.toml", "[[solver]]\nname = \"hgasa\"\n", "");
    lab.run("alone").succeeded();
    let mut with_rival = lab.timeless("one");
    with_rival.retain(|row| row["solver"] != "hgasa");
    assert_eq!(with_rival, lab.timeless("alone"));
}

#[test]
fn solve_repeats_every_stored_row() {
    let lab = Lab::new(EXPERIMENT);
    lab.run("out").succeeded();
    let (puzzles, parameters, trials) = (
        lab.rows("out/puzzles.csv"),
        lab.rows("out/solvers.csv"),
        lab.rows("out/trials.csv"),
    );
    assert_eq!(
        trials
            .iter()
            .map(|trial| trial["stop"].as_str())
            .collect::<BTreeSet<_>>(),
        ["evaluations", "solved"].into()
    );
    for trial in trials {
        let puzzle = puzzles
            .iter()
            .find(|puzzle| puzzle["puzzle"] == trial["puzzle"])
            .unwrap();
        let own: Vec<_> = parameters
            .iter()
            .filter(|row| row["solver"] == trial["solver"])
            .collect();
        let settings: String = own
            .iter()
            .map(|row| format!(" --set {}={}", row["parameter"], row["value"]))
            .collect();
        let ran = lab.command(&format!(
            "solve {} --solver {} --seed {} --max-evaluations 20000{settings}",
            puzzle["grid"], own[0]["name"], trial["seed"]
        ));
        assert!(
            ran.stderr.contains(&format!(
                "{} evaluations, {} iterations",
                trial["evaluations"], trial["iterations"]
            )),
            "{}",
            ran.stderr
        );
        let expected = if trial["solved"] == "true" {
            (0, trial["grid"].replace('/', ""))
        } else {
            (1, "unsolved".to_owned())
        };
        assert_eq!((ran.status, ran.stdout.trim().to_owned()), expected);
        assert_eq!(trial["is_smallest"], trial["solved"]);
    }
}

#[test]
fn seeds_are_the_documented_hash_and_rivals_share_them() {
    let lab = Lab::new(EXPERIMENT);
    lab.write("p.txt", "12....1.2......1");
    lab.run("out").succeeded();
    let trials = lab.rows("out/trials.csv");
    let firsts: Vec<_> = trials
        .iter()
        .filter(|trial| trial["replicate"] == "1")
        .map(|trial| (trial["solver"].as_str(), trial["seed"].as_str()))
        .collect();
    // From Python's hashlib.
    let seed = "473610009531828";
    assert_eq!(
        firsts,
        [
            ("hgasa", seed),
            ("fixed[temperature=0.3]", seed),
            ("fixed[temperature=0.5]", seed)
        ]
    );
}

#[test]
fn a_trial_knows_whether_it_found_the_smallest_of_several_solutions() {
    let lab = Lab::new(
        "trials = 30\npuzzles = 'p.txt'\nbudget.evaluations = 9999\nsolver = [{ name = 'sa' }]",
    );
    lab.write("p.txt", "12343412........");
    lab.run("out").succeeded();
    let puzzle = &lab.rows("out/puzzles.csv")[0];
    assert_eq!(
        (puzzle["solutions"].as_str(), puzzle["smallest"].as_str()),
        ("2+", "1234/3412/2143/4321")
    );
    let kinds: BTreeSet<_> = lab
        .rows("out/trials.csv")
        .iter()
        .map(|trial| {
            (
                trial["grid"] == puzzle["smallest"],
                trial["is_smallest"] == "true",
            )
        })
        .collect();
    assert_eq!(kinds, [(false, false), (true, true)].into());
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let lab = Lab::new(EXPERIMENT);
    assert!(
        lab.run("out --dry-run")
            .succeeded()
            .starts_with("18 trials: 3 solver settings × 3 puzzles × 2 trials")
    );
    assert!(!lab.has("out"));
    lab.run("out").succeeded();
    lab.edit("e.toml", "trials = 2", "trials = 3");
    assert!(
        lab.run("out --dry-run")
            .succeeded()
            .contains("9 to run, 18 already")
    );
}

#[test]
fn logging_can_be_off_or_sampled() {
    let lab = Lab::new(&format!(
        "{EXPERIMENT}[log]\ntraces = false\nsample_every = 500"
    ));
    lab.run("out").succeeded();
    assert!(lab.rows("out/traces.csv").is_empty());
    let samples = lab.rows("out/samples.csv");
    let of = |solver: &str| {
        samples
            .iter()
            .find(|sample| sample["solver"] == solver)
            .unwrap()
    };
    assert_eq!(of("fixed[temperature=0.3]")["control"], "0.3");
    assert!((0.5..1.0).contains(&of("hgasa")["diversity"].parse().unwrap()));
    lab.command("export @out --format ioh --out @ioh")
        .refused(&["traces on"]);
}

#[test]
fn a_mistake_is_named_with_its_line_before_anything_runs() {
    let hundred = format!("{:?}", (1..=100).collect::<Vec<_>>());
    let huge_sweep = format!("patience = {hundred}\nchain_length = {hundred}");
    for (from, to, phrases) in [
        ("seed", "sede", &["line 1", "\"seed\""][..]),
        ("trials = 2", "trials = 0", &["line 2", "1 or more"]),
        (
            "trials = 2",
            "trials = 20_000_000",
            &["line 2", "100 million"],
        ),
        ("trials = 2", "trials = ", &["line 2", "not valid TOML"]),
        ("p.txt", "q.txt", &["line 3", "q.txt"]),
        ("evaluations = 20_000", "", &["line 5", "needs a limit"]),
        (
            "evaluations = 20_000",
            "seconds = nan",
            &["line 6", "a number from"],
        ),
        ("\"hgasa\"", "\"hgsa\"", &["line 9", "nearest is \"hgasa\""]),
        ("\"hgasa\"", "\"ilp\"", &["line 8", "add seconds"]),
        (
            "\"hgasa\"",
            "\"cga\"\npopulation = 100_000_000_000",
            &["line 10", "1 to 1000000"],
        ),
        ("\"fixed\"", "\"=1+1\"", &["line 13", "formula"]),
        ("\"fixed\"", "\"a\\nb\"", &["line 13", "one line"]),
        ("cooling", "coling", &["line 14", "nearest is \"cooling\""]),
        (
            "cooling = 1.0",
            &huge_sweep,
            &["line 11", "20001 solver settings"],
        ),
        ("0.50]", "\n-1]", &["line 16", "from 0 to"]),
        ("0.50", "0.30", &["line 11", "twice"]),
        ("[0.3, 0.50]", "[]", &["line 15", "empty"]),
        (
            "[budget]",
            "[[generate]]\ngivens = 5\nunique = true\n[budget]",
            &["line 5", "at least"],
        ),
    ] {
        let lab = Lab::new(EXPERIMENT);
        lab.edit("e.toml", from, to);
        lab.run("out").refused(phrases);
        assert!(!lab.has("out"), "{to}");
    }
    Lab::new(&format!("{EXPERIMENT}{}", "#".repeat(1 << 20)))
        .run("out")
        .refused(&["1 MiB"]);
    Lab::new(&format!("x = {}", "[".repeat(100_000)))
        .run("out")
        .refused(&["line 1"]);
}

#[test]
fn a_bad_or_unsolvable_puzzle_stops_the_experiment() {
    let lab = Lab::new(EXPERIMENT);
    for (second, phrases) in [
        (
            format!("11{}", ".".repeat(79)),
            ["p.txt:2 has no solution", "clash"],
        ),
        (
            format!("12345678.{}9{}", ".".repeat(17), ".".repeat(54)),
            ["p.txt:2", "no solution"],
        ),
        (EASY[82..162].to_owned(), ["p.txt", "80"]),
    ] {
        lab.write("p.txt", format!("{}{second}\n", &EASY[..82]));
        lab.run("out").refused(&phrases);
        assert!(!lab.has("out"));
    }
}

#[test]
fn a_variant_goes_only_to_solvers_that_take_it() {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget.seconds = 60\nsolver = [{ name = 'sat' }, { name = 'ilp' }]",
    );
    lab.write("p.txt", include_str!("../../examples/puzzles/killer.txt"));
    lab.run("out").succeeded();
    assert!(
        lab.rows("out/trials.csv")
            .iter()
            .all(|trial| trial["is_smallest"] == "true")
    );
    lab.edit("e.toml", "'ilp'", "'backtrack'");
    lab.run("other")
        .refused(&["backtrack cannot solve killer", "exact, sat, ilp"]);
}

#[test]
fn a_model_too_large_for_its_back_end_is_refused_before_the_run() {
    let lab = Lab::new(
        "generate = { size = 49, percent = [90, 0] }\nbudget.seconds = 1\nsolver = [{ name = 'ilp' }]",
    );
    lab.run("out --dry-run")
        .refused(&["line 3", "percent0", "117649 variables"]);
}

#[test]
fn every_shipped_experiment_is_valid() {
    let lab = Lab::new("");
    let files = std::fs::read_dir("experiments")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = files
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "toml")
        })
        .collect();
    assert!(files.len() >= 9);
    for file in files {
        // Small puzzles stand in for those that are slow to make or to find the truth of.
        let text = std::fs::read_to_string(&file)
            .unwrap()
            .replace("puzzles/easy-34.txt", "p.txt")
            .replace(
                "\"puzzles/",
                concat!("\"", env!("CARGO_MANIFEST_DIR"), "/experiments/puzzles/"),
            );
        let is_slow = |line: &&str| line.starts_with("size =") || line.starts_with("pool =");
        lab.write(
            "e.toml",
            text.lines()
                .filter(|line| !is_slow(line))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        assert!(
            lab.run("out --dry-run").succeeded().contains("to run"),
            "{file:?}"
        );
    }
}

#[test]
fn irace_gets_one_number_even_from_a_failure() {
    let cost = |extra: &[&str]| {
        bench(
            &[&["irace", "c1", "i1", "7", &EASY[..81]], extra].concat(),
            "",
        )
        .succeeded()
        .trim()
        .parse::<f64>()
        .unwrap()
    };
    let solved = cost(&["--set", "temperature=0.4", "--set", "patience=20.0000"]);
    let ran = bench(
        &[
            "solve",
            &EASY[..81],
            "--solver",
            "sa",
            "--set",
            "temperature=0.4",
            "--seed",
            "7",
        ],
        "",
    );
    assert!(
        ran.stderr.contains(&format!(" {solved} evaluations")),
        "{}",
        ran.stderr
    );
    assert!((100.0..110.0).contains(&cost(&["10", "--solver", "hgasa"])));
}

#[test]
fn a_sweep_skips_and_lists_the_combinations_that_make_no_sense() {
    let lab = Lab::new(
        r#"trials = 1
puzzles = "p.txt"
budget.evaluations = 300
solver = { name = "ga", representation = ["box", "vector"], crossover = ["uniform", "pmx"], local_search = ["none", "sa"] }
"#,
    );
    let ran = lab.run("out");
    let skipped = [
        "uniform,local_search=sa",
        "pmx,local_search=none",
        "pmx,local_search=sa",
    ];
    for values in skipped {
        assert!(
            ran.stderr
                .contains(&format!("ga[representation=vector,crossover={values}]"))
        );
    }
    ran.succeeded();
    assert_eq!(lab.rows("out/trials.csv").len(), 3 * (8 - skipped.len()));

    lab.edit("e.toml", "\"pmx\"", "\"pmz\"");
    lab.run("misspelt").refused(&["not \"pmz\""]);
    lab.edit(
        "e.toml",
        r#"["box", "vector"], crossover = ["uniform", "pmz"]"#,
        r#""vector", crossover = ["cycle", "pmx"]"#,
    );
    lab.run("none-left")
        .refused(&["crossover = cycle reorders permutations"]);
}

#[test]
fn restarts_and_local_searches_can_be_tuned() {
    let lab = Lab::new(
        r#"puzzles = "p.txt"
budget.evaluations = 2000
solver = [{ name = "qsa", tune.restart_every = [100, 1000] }, { name = "ga", local_search = ["sa", "swap-tabu"], tune.local_evaluations = [10, 100] }]
"#,
    );
    lab.write("train.txt", &EASY[3 * 82..5 * 82]);
    let [file, train, out] = ["e.toml", "train.txt", "tuned.toml"].map(|name| lab.path(name));
    bench(
        &[
            "tune", &file, "--train", &train, "--trials", "40", "--out", &out,
        ],
        "",
    )
    .succeeded();
    let tuned: toml::Table = lab.read("tuned.toml").parse().unwrap();
    let (qsa, ga) = (&tuned["solver"][0], &tuned["solver"][1]);
    assert!((100..=1000).contains(&qsa["restart_every"].as_integer().unwrap()));
    assert!((10..=100).contains(&ga["local_evaluations"].as_integer().unwrap()));
    assert!(["sa", "swap-tabu"].contains(&ga["local_search"].as_str().unwrap()));
}
