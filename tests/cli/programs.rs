//! Outside programs as solvers. Shell scripts stand in for them.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::lab::{Lab, Row};

const PUZZLE: &str = "12....1.2......1";
const SOLUTION: &str = "1234341221434321";

/// An experiment whose one solver runs this script, with these further words and keys.
fn with_script(script: &str, words: &str, keys: &str) -> Lab {
    let lab = Lab::new(&format!(
        "trials = 1\npuzzles = 'p.txt'\nbudget.seconds = 20\n[[solver]]\nname = 'mine'\ncommand = ['sh', 'mine.sh', {words}]\n{keys}"
    ));
    lab.write("p.txt", PUZZLE);
    lab.write("mine.sh", script);
    lab
}

fn only_trial(lab: &Lab) -> Row {
    let mut rows = lab.rows("out/trials.csv");
    assert_eq!(rows.len(), 1);
    rows.remove(0)
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !is_so() {
        assert!(Instant::now() < deadline, "never saw that {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Whether the process whose id is in this file has ended. A zombie has.
fn has_ended(lab: &Lab, file: &str) -> bool {
    let id = lab.read(file);
    match std::fs::read_to_string(format!("/proc/{}/stat", id.trim())) {
        Ok(status) => status.contains(") Z"),
        Err(_) => !Command::new("sh")
            .args(["-c", &format!("kill -0 {id}")])
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success(),
    }
}

#[test]
fn a_program_gets_its_values_as_plain_arguments() {
    let script = format!(
        "printf '%s\\n' \"$@\" >arguments; cat \"$1\" >puzzle; echo 'took 3 s'; echo {SOLUTION}; echo done"
    );
    let words = "'{puzzle}', '{seed}', '{seed31}', '{seconds}', '--t={t}', '{word}'";
    let lab = with_script(
        &script,
        words,
        "t = [0.5]\nword = '$(touch x); {seed} *'\ninput = 'grid'",
    );
    assert!(
        lab.run("out --dry-run")
            .succeeded()
            .contains("mine.sh {puzzle} {seed} {seed31} 20 --t=0.5 '$(touch x); {seed} *'")
    );
    assert!(!lab.has("arguments"));
    lab.command("run @e.toml --out @out").succeeded();
    let (trial, arguments) = (only_trial(&lab), lab.read("arguments"));
    let arguments: Vec<_> = arguments.lines().collect();
    let seed31 = (trial["seed"].parse::<u64>().unwrap() & 0x7fff_ffff).to_string();
    assert_eq!(
        arguments[1..],
        [
            &trial["seed"],
            &seed31,
            "20",
            "--t=0.5",
            "$(touch x); {seed} *"
        ]
    );
    assert_eq!(
        [&trial["solver"], &trial["stop"], &trial["grid"]],
        ["mine[t=0.5]", "solved", "1234/3412/2143/4321"]
    );
    assert!(
        lab.read("puzzle").lines().count() >= 4
            && !lab.has("x")
            && !std::path::Path::new(arguments[0]).exists()
    );

    std::fs::remove_file(lab.path("arguments")).unwrap();
    lab.command("report @out").succeeded();
    assert!(!lab.has("arguments"));
}

#[test]
fn the_bench_scores_a_programs_trace_itself() {
    let point = |evaluations, grid| {
        format!("echo '{{\"evaluations\": {evaluations}, \"grid\": \"{grid}\", \"fitness\": 0}}'\n")
    };
    // Swapping two cells of a row leaves a digit missing from two columns; the blanks are worse.
    let script = "cat >puzzle\n".to_owned()
        + &point(10, "1243341221434321")
        + &point(25, "12..341221434321");
    let lab = with_script(&script, "", "");
    lab.run("out").succeeded();
    let trial = only_trial(&lab);
    assert_eq!(
        [
            &trial["stop"],
            &trial["best_fitness"],
            &trial["evaluations"]
        ],
        ["finished", "2", "25"]
    );
    let trace: Vec<_> = lab
        .rows("out/traces.csv")
        .iter()
        .map(|row| format!("{}:{}", row["evaluations"], row["best_fitness"]))
        .collect();
    assert_eq!(trace, ["1:33", "10:2", "25:2"]);
    assert_eq!(lab.read("puzzle").trim(), PUZZLE);
}

#[test]
fn a_program_that_misbehaves_gives_an_error_row() {
    for (script, phrase) in [
        ("echo 'out of cheese' >&2; exit 3", "out of cheese"),
        ("kill -SEGV $$", "signal"),
        ("echo 1243341221434321", "not a solution"),
        ("echo 4321214334121234", "changed a given"),
        ("echo hello", "no grid"),
        ("yes", "more than 64 MiB"),
        ("yes >&2", "more than 64 MiB"),
    ] {
        let lab = with_script(script, "", "[[solver]]\nname = 'exact'");
        let ran = lab.run("out");
        assert!(
            ran.status == 0 && ran.stderr.contains(phrase),
            "{script}: {}",
            ran.stderr
        );
        let stops: Vec<_> = lab
            .rows("out/trials.csv")
            .iter()
            .map(|row| row["stop"].clone())
            .collect();
        assert_eq!(stops, ["error", "solved"]);
        assert!(lab.read("out/trial-errors.csv").contains(phrase));
    }
}

#[test]
fn the_time_limit_ends_every_process_and_charges_for_them() {
    let lab = with_script(
        "sh -c 'echo $$ >child; while :; do :; done' &\nsleep 60",
        "",
        "",
    );
    lab.edit("e.toml", "seconds = 20", "seconds = 0.7");
    lab.run("out").succeeded();
    let trial = only_trial(&lab);
    assert_eq!(trial["stop"], "seconds");
    assert!(
        !cfg!(target_os = "linux") || trial["cpu_seconds"].parse::<f64>().unwrap() >= 0.01,
        "{trial:?}"
    );
    wait_until("the child ended", || has_ended(&lab, "child"));
}

#[test]
fn no_program_outlives_the_bench() {
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let lab = with_script("sleep 60 &\necho $! >draft; mv draft child; wait", "", "");
        let mut command = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
        let command = command
            .args(lab.arguments("run @e.toml --out @out"))
            .env("TMPDIR", lab.path(""));
        let mut bench = command.stderr(Stdio::null()).spawn().unwrap();
        wait_until("the program started", || lab.has("child"));
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", bench.id())])
            .status()
            .unwrap();
        assert_eq!(bench.wait().unwrap().code(), status);
        wait_until("the child ended", || has_ended(&lab, "child"));
        assert!(lab.rows("out/trials.csv").is_empty());
    }
}

/// A script that reports this count with the solution.
fn counting(count: &str) -> String {
    format!("echo \"{{\\\"evaluations\\\": {count}, \\\"grid\\\": \\\"{SOLUTION}\\\"}}\"\n")
}

#[test]
fn an_edit_that_no_row_would_show_is_refused_but_a_comment_or_a_log_is_none() {
    let lab = with_script(
        &format!("echo . >>\"$1\"; echo {SOLUTION}"),
        "'calls.log'",
        "",
    );
    for trials in 2..5 {
        lab.run("out").succeeded();
        lab.edit(
            "e.toml",
            &format!("trials = {}", trials - 1),
            &format!("trials = {trials}"),
        );
        lab.edit("mine.sh", "", "# A comment.\n");
    }
    lab.edit("mine.sh", "echo .", "sleep 0; echo .");
    lab.run("out")
        .refused(&["the code of mine has changed", "mine.sh was edited"]);
}

#[test]
fn resuming_runs_rows_again_and_so_notices_any_edit_that_matters() {
    let lab = with_script(&counting("$(cat data)"), "", "");
    lab.write("data", "7");
    lab.run("out").succeeded();
    lab.edit("mine.sh", "", "unused=1\n");
    lab.run("out").succeeded();
    assert!(
        lab.command("verify @out")
            .succeeded()
            .contains("--run-code")
    );
    assert!(
        lab.command("verify @out --run-code")
            .succeeded()
            .contains("again: 1\n")
    );
    lab.command("run @out/experiment.toml --no-report --out @far/new")
        .succeeded();
    assert_eq!(lab.timeless("far/new"), lab.timeless("out"));

    lab.write("data", "8");
    let before = lab.read("out/manifest.json");
    lab.run("out")
        .refused(&["the code of mine has changed", "evaluations is 7, but 8"]);
    assert_eq!(lab.read("out/manifest.json"), before);
    assert_eq!(lab.command("verify @out --run-code").status, 1);
}

#[test]
fn shards_of_two_versions_are_not_merged() {
    let lab = with_script(&counting("$(cat data)"), "", "");
    lab.edit("e.toml", "trials = 1", "trials = 2");
    for (shard, data) in [(1, "7"), (2, "8")] {
        lab.write("data", data);
        lab.run(&format!("{shard} --shard {shard}/2")).succeeded();
    }
    lab.command("merge @1 @2 --out @out")
        .refused(&["the code of mine has changed"]);
}

#[test]
fn joined_runs_each_keep_their_own_programs() {
    let lab = with_script(&counting("7"), "", "");
    lab.write("bob/e.toml", lab.read("e.toml").replace("'mine'", "'bobs'"));
    lab.write("bob/p.txt", PUZZLE);
    lab.write("bob/mine.sh", counting("8"));
    lab.run("ann").succeeded();
    lab.command("run @bob/e.toml --out @bob/out --no-report")
        .succeeded();
    lab.command("merge @ann @bob/out --out @both --no-report")
        .succeeded();
    assert!(
        lab.command("verify @both --run-code")
            .succeeded()
            .contains("again: 2\n")
    );
    std::fs::remove_file(lab.path("bob/mine.sh")).unwrap();
    assert!(
        lab.command("verify @both --run-code")
            .succeeded()
            .contains("mine.sh is not where")
    );
}

#[test]
fn a_program_that_does_not_repeat_is_found_out_and_known_by_its_hash() {
    let lab = with_script(&counting("$$"), "", "");
    for _ in 0..2 {
        let ran = lab.run("out");
        assert!(
            ran.status == 0 && ran.stderr.contains("mine does not repeat"),
            "{}",
            ran.stderr
        );
    }
    lab.edit("mine.sh", "", "unused=1\n");
    lab.run("out").refused(&["mine.sh was edited"]);
}

#[test]
fn a_count_is_its_own_word_and_the_budget_holds_it() {
    for (script, expected) in [
        (format!("echo {SOLUTION}; exit 10"), ["solved", "none", ""]),
        (counting("1000"), ["solved", "solver", "1000"]),
        (counting("1e7"), ["evaluations", "solver", "1000"]),
        (
            format!("echo '{{\"evaluations\": 1001}}'; echo {SOLUTION}; sleep 60"),
            ["evaluations", "solver", "1000"],
        ),
    ] {
        let lab = with_script(&script, "", "");
        lab.edit(
            "e.toml",
            "budget.seconds",
            "budget.evaluations = 1000\nbudget.seconds",
        );
        lab.run("out").succeeded();
        let trial = only_trial(&lab);
        assert_eq!(
            [&trial["stop"], &trial["counted"], &trial["evaluations"]],
            expected
        );
        lab.command("verify @out --run-code").succeeded();
    }
}

#[test]
fn a_program_may_say_when_its_search_began() {
    let busy = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done";
    let lab = with_script(
        &format!("{busy}; echo '{{\"setup_seconds\": 0.002}}'; echo {SOLUTION}"),
        "",
        "",
    );
    lab.run("out").succeeded();
    assert_eq!(only_trial(&lab)["setup_seconds"], "0.002000000");
    lab.edit("mine.sh", "0.002", "200");
    assert!(
        lab.run("out --fresh")
            .stderr
            .contains("more than all the CPU time")
    );
}

#[test]
fn a_puzzle_can_come_as_an_argument_as_digits_or_as_clauses() {
    let lab = with_script(
        &format!("echo \"$1\" >got; echo {SOLUTION}"),
        "'{text}'",
        "input = 'digits'",
    );
    lab.run("out").succeeded();
    assert_eq!(lab.read("got").trim(), "1200001020000001");

    // The clauses' comments name the variables, so a script that knows the solution can answer.
    let names = SOLUTION
        .chars()
        .enumerate()
        .map(|(cell, digit)| format!(" -e x_{}_{}_{digit}", cell / 4 + 1, cell % 4 + 1));
    let script = format!(
        "echo v $(grep {} | cut -d' ' -f3) 0; exit 10",
        names.collect::<String>()
    );
    let lab = with_script(&script, "", "input = 'dimacs'");
    lab.run("out").succeeded();
    assert_eq!(only_trial(&lab)["stop"], "solved");
}

#[test]
fn an_accident_is_run_again_at_once_and_an_error_when_asked() {
    let lab = with_script(
        &format!("[ -e again ] || {{ touch again; kill -TERM $$; }}; echo {SOLUTION}"),
        "",
        "",
    );
    lab.run("out").succeeded();
    assert_eq!(only_trial(&lab)["stop"], "solved");

    let lab = with_script("cat answer", "", "");
    lab.run("out").succeeded();
    lab.write("answer", SOLUTION);
    for (flags, stop) in [("out", "error"), ("out --retry-errors", "solved")] {
        lab.run(flags).succeeded();
        assert_eq!(only_trial(&lab)["stop"], stop);
    }
    assert!(lab.rows("out/trial-errors.csv").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_leaves_the_group_and_its_parent_is_still_charged_and_ended() {
    let child = "(setsid sh -c 'echo $$ >child; while :; do :; done' >/dev/null 2>&1 &)";
    let lab = with_script(&format!("{child}; sleep 60"), "", "");
    lab.edit("e.toml", "seconds = 20", "seconds = 0.3");
    lab.run("out").succeeded();
    let trial = only_trial(&lab);
    assert!(
        trial["stop"] == "seconds" && trial["cpu_seconds"].parse::<f64>().unwrap() >= 0.3,
        "{trial:?}"
    );
    wait_until("the child ended", || has_ended(&lab, "child"));
}

#[test]
fn irace_hears_nothing_but_the_cost_and_is_told_of_fine_bounds() {
    let lab = with_script("echo gave up", "'{rate}'", "tune.rate = [0.99, 0.99999]");
    lab.write("train.txt", "1234..1.2......1");
    lab.command("tune @e.toml --train @train.txt --irace @race")
        .succeeded();
    assert!(
        lab.read("race/mine/parameters.txt")
            .ends_with("[global]\ndigits = 6\n")
    );
    let ran = lab.command("tune trial @race/mine/solver.toml 1 1 1 @train.txt --cost seconds");
    assert_eq!(ran.stderr, "");
    assert!(ran.succeeded().trim().parse::<f64>().unwrap() >= 200.0);
}

#[test]
fn a_mistake_in_a_command_is_refused_before_any_trial() {
    for (from, to, phrases) in [
        ("'sh'", "'./nowhere'", ["line 6", "cannot find the program"]),
        ("'sh'", "'./mine.sh'", ["line 6", "make it executable"]),
        (
            "seconds = 20",
            "evaluations = 20",
            ["line 4", "add seconds"],
        ),
        ("{t}", "{tt}", ["line 6", "{tt} has no value"]),
        ("{t}", "t", ["line 7", "has no {t}"]),
        ("{t}", "{t}{evaluations}", ["line 4", "add evaluations"]),
        ("'mine'", "'sa'", ["line 5", "another name"]),
        (
            "['sh', 'mine.sh', '{t}']",
            "'sh mine.sh'",
            ["line 6", "list of words"],
        ),
        ("t = 1", "t = 1\ninput = 'json'", ["line 8", "\"order\""]),
    ] {
        let lab = with_script("touch ran", "'{t}'", "t = 1");
        lab.edit("e.toml", from, to);
        lab.run("out").refused(&phrases);
        assert!(!lab.has("out") && !lab.has("ran"));
    }
}

#[test]
fn a_program_is_tuned_over_the_ranges_given_and_runs_from_elsewhere() {
    let script = format!("if [ \"$1\" -gt 6 ]; then echo {SOLUTION}; else cat; fi");
    let lab = with_script(&script, "'{n}'", "tune.n = [0, 9]");
    lab.write("train.txt", "1234..1.2......1");
    lab.command("tune @e.toml --train @train.txt --trials 60 --out @far/away/t.toml")
        .succeeded();
    lab.command("run @far/away/t.toml --out @out --no-report")
        .succeeded();
    assert_eq!(only_trial(&lab)["stop"], "solved");
}
