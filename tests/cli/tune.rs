//! `tune`, and the runners for irace.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sudoku_bench::experiment::{Progress, RunError, RunOptions, Specification, Tuning};
use sudoku_bench::formats::Input;
use sudoku_bench::search::{Parameters, Shape, Solver, Stop, Trial};
use sudoku_bench::solvers::Registry;

use crate::lab::{EASY, Lab};

const EXPERIMENT: &str = "trials = 10
puzzles = ['p.txt']
baseline = 'sa'
budget.evaluations = 50_000
[[solver]]
name = 'sa'
cooling = 1
temperature = 2
tune.temperature = [0.1, 2]
[[solver]]
name = 'exact'
";

fn lab() -> Lab {
    let lab = Lab::new(EXPERIMENT);
    lab.write("train.txt", &EASY[3 * 82..]);
    lab
}

#[test]
fn a_tuning_is_seeded_and_mends_a_setting_that_solves_nothing() {
    let lab = lab();
    let tune = |flags: &str| {
        lab.command(&format!(
            "tune @e.toml --train @train.txt --trials 150 {flags}"
        ))
    };
    let ran = tune("--threads 1 --out @one/t.toml");
    assert!(
        ran.stderr.contains("exact has nothing to tune")
            && ran.succeeded().contains("at the start, nothing solved")
    );
    tune("--threads 3 --out @two/t.toml").succeeded();
    assert_eq!(lab.read("one/t.toml"), lab.read("two/t.toml"));
    assert!(lab.read("one/t.toml").contains("cooling = 1\n"));

    lab.command("run @one/t.toml --out @out --no-report")
        .succeeded();
    let solved = lab
        .rows("out/trials.csv")
        .iter()
        .filter(|row| row["solver"] == "sa" && row["solved"] == "true")
        .count();
    assert!(solved >= 15, "{solved} of 30");
}

#[test]
fn the_tuned_file_says_which_solvers_were_tuned() {
    let lab = lab();
    lab.command("tune @e.toml --train @train.txt --trials 5 --out @t.toml")
        .succeeded();
    let tuned = lab.read("t.toml");
    assert!(
        !tuned.contains("Each solver") && tuned.contains("anything to vary: exact."),
        "{tuned}"
    );
}

#[test]
fn a_tuning_does_not_learn_to_give_up_on_the_hard_puzzles() {
    let lab = Lab::new(
        "trials = 4\ngenerate = { givens = 40, count = 5 }\nbudget.evaluations = 20_000\n\
         solver = [{ name = 'qsa', strength = 1, cooling = 1, temperature = 0.4, chains = 1, chain_length = [20_000, 300] }]",
    );
    let generate = |flags| {
        lab.command(&format!("generate --seed 5 {flags}"))
            .succeeded()
    };
    lab.write(
        "train.txt",
        generate("--givens 62 --count 12") + &generate("--givens 36 --count 3"),
    );
    for seed in 1..=3 {
        lab.command(&format!(
            "tune @e.toml --train @train.txt --trials 150 --seed {seed} --out @t.toml"
        ))
        .succeeded();
        assert!(
            lab.read("t.toml").contains("chain_length = 20000"),
            "seed {seed}"
        );
    }
}

#[test]
fn an_interrupted_tuning_resumes_and_ends_as_a_plain_one() {
    let (lab, registry) = (lab(), Registry::standard());
    let specification = Specification::read(lab.path("e.toml")).unwrap();
    let training = [Input::from_argument(lab.path("train.txt"))];
    let mut tuning = Tuning::new(&specification, &training, &registry).unwrap();
    tuning.trials = 60;
    let plain = tuning.run(&RunOptions::default(), |_| ()).unwrap();

    tuning.out = Some(lab.path("t.toml").into());
    let options = RunOptions::default();
    let interrupted = tuning.run(&options, |progress| {
        if progress.done == 30 {
            options.cancel.request();
        }
    });
    assert!(matches!(interrupted, Err(RunError::Cancelled)));
    lab.tear("t.toml.sudoku-bench-trials");
    let resumed = tuning.run(&RunOptions::default(), |progress| {
        assert!(progress.resumed >= 29)
    });
    assert_eq!(resumed.unwrap().summary, plain.summary);
    assert!(!lab.has("t.toml.sudoku-bench-trials"));
}

#[test]
fn a_short_trial_is_repeated_only_if_its_time_is_what_is_tuned() {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    struct Brief;
    impl Solver for Brief {
        const NAME: &str = "brief";
        const ABOUT: &str = "";

        fn configure(parameters: &mut Parameters) -> Self {
            parameters.whole("twin", 0, 0..=1, "");
            Self
        }

        fn search<S: Shape>(&self, _: &mut Trial<S>) -> Result<(), Stop> {
            RUNS.fetch_add(1, Relaxed);
            Ok(())
        }
    }
    let (lab, registry) = (lab(), Registry::standard().with::<Brief>());
    let training = [Input::from_argument(lab.path("train.txt"))];
    for (cost, is_repeated) in [("evaluations", false), ("seconds", true)] {
        let keys =
            "puzzles = 'p.txt'\nbudget.evaluations = 9\nsolver = { name = 'brief', twin = [0, 1] }";
        lab.write("e.toml", format!("rank_by = '{cost}'\n{keys}"));
        let specification = Specification::read(lab.path("e.toml")).unwrap();
        let mut tuning = Tuning::new(&specification, &training, &registry).unwrap();
        tuning.trials = 100;
        let done = AtomicU64::new(0);
        let count = |progress: Progress| _ = done.fetch_max(progress.done, Relaxed);
        tuning.run(&RunOptions::default(), count).unwrap();
        let (runs, done) = (RUNS.swap(0, Relaxed), done.into_inner());
        assert!(done > 90 && runs >= done, "{runs} runs of {done} trials");
        assert_eq!(runs > done, is_repeated, "{runs} runs of {done} trials");
    }
}

#[test]
fn a_bad_tuning_is_refused_before_any_trial() {
    for (from, to, phrases) in [
        ("[0.1, 2]", "[]", ["line 9", "empty"]),
        ("[0.1, 2]", "[2, 0.1]", ["line 9", "empty"]),
        ("[0.1, 2]", "[-1, 2]", ["line 9", "must be"]),
        (
            "tune.temperature",
            "tune.temprature",
            ["line 9", "nearest is \"temperature\""],
        ),
        (
            "p.txt",
            "train.txt",
            ["train.txt:1 is also", "other puzzles"],
        ),
    ] {
        let lab = lab();
        lab.edit("e.toml", from, to);
        lab.command("tune @e.toml --train @train.txt --out @t.toml")
            .refused(&phrases);
        assert!(!lab.has("t.toml"));
    }
    lab()
        .command("tune @e.toml --train @train.txt --out @e.toml")
        .refused(&["the experiment itself"]);
}

#[test]
fn a_scenarios_runner_gives_the_cost_of_the_same_trial_as_irace() {
    let lab = lab();
    lab.command("tune @e.toml --train @train.txt --irace @s")
        .succeeded();
    assert!(
        lab.read("s/sa/parameters.txt")
            .starts_with("temperature \"--set temperature=\" r,log (0.1, 2)\n")
    );
    assert_eq!(lab.read("s/sa/instances.txt").lines().count(), 7);
    let trial = "1 1 42 @s/sa/puzzles/2.txt --set temperature=0.4";
    assert_eq!(
        lab.command(&format!("tune trial @s/sa/solver.toml {trial}"))
            .succeeded(),
        lab.command(&format!(
            "irace {trial} --set cooling=1 --max-evaluations 50000"
        ))
        .succeeded()
    );
    lab.command("tune @e.toml --train @train.txt --irace @s")
        .refused(&["choose a new folder"]);
}

#[test]
fn irace_gets_a_time_above_zero_and_within_its_bound() {
    let lab = lab();
    for (bound, flags) in [
        (0.00001, "--cost seconds"),
        (30.0, "--cost seconds"),
        (10.5, ""),
    ] {
        let printed = lab
            .command(&format!("irace 1 1 7 @p.txt {bound} --time {flags}"))
            .succeeded();
        let [cost, time] = printed
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect::<Vec<f64>>()[..]
        else {
            panic!("{printed}")
        };
        assert!(0.0 < time && time <= bound && time <= cost, "{printed}");
    }
}

#[test]
fn a_tuning_keeps_to_its_range_and_replaces_only_an_experiment() {
    let lab = lab();
    lab.write(
        "e.toml",
        EXPERIMENT.replace(
            "temperature = 2\ntune.temperature = [0.1, 2]",
            "tune.temperature = [2.0, 3.0]",
        ),
    );
    let tune = |out| {
        lab.command(&format!(
            "tune @e.toml --train @train.txt --trials 20 --out @{out}"
        ))
    };
    for taken in ["e.toml", "p.txt", "train.txt"] {
        let before = lab.read(taken);
        tune(taken).refused(&["name a new file"]);
        assert_eq!(lab.read(taken), before);
    }
    for _ in 0..2 {
        tune("t.toml").succeeded();
    }
    let tuned = lab.read("t.toml");
    let chosen = tuned
        .lines()
        .find_map(|line| line.strip_prefix("temperature = "));
    assert!(
        (2.0..=3.0).contains(&chosen.unwrap().parse::<f64>().unwrap()),
        "{tuned}"
    );
}

#[test]
fn a_key_below_a_table_is_sent_to_the_top() {
    let lab = Lab::new(&format!("{EXPERIMENT}seed = 2"));
    lab.command("run @e.toml --out @out")
        .refused(&["line 12", "above the first [table]"]);
}
