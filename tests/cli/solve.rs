//! `solve`, `solvers` and the help.

use crate::lab::EASY;
use crate::support::bench;

const SOLUTION: &str =
    "485726139921348657637195284592634871346817592718952463174563928859271346263489715\n";

#[test]
fn each_family_of_solver_finds_the_one_solution() {
    for solver in [
        "exact",
        "backtrack",
        "sat",
        "ilp",
        "sa",
        "hgasa",
        "sqa",
        "tabu",
        "aco",
        "bp",
        "repair",
        "ensemble",
        "auto",
    ] {
        assert_eq!(
            bench(&["solve", "--solver", solver], &EASY[..82]).succeeded(),
            SOLUTION,
            "{solver}"
        );
    }
}

#[test]
fn propagation_alone_solves_an_easy_puzzle() {
    let arguments = [
        "solve",
        "--solver",
        "rpso-vector",
        "--set",
        "propagate=true",
        "--max-evaluations",
        "1",
    ];
    assert_eq!(bench(&arguments, &EASY[..82]).succeeded(), SOLUTION);
}

#[test]
fn no_solution_is_an_answer_and_running_out_is_not() {
    let clash = format!("11{}\n", ".".repeat(79));
    for solver in ["exact", "backtrack", "sat", "sa"] {
        let ran = bench(&["solve", "--solver", solver], clash.as_str());
        assert!(
            ran.stderr.contains("clash") && ran.succeeded() == "none\n",
            "{solver}"
        );
    }
    for (solver, limit) in [
        ("backtrack", ["--max-evaluations", "5"]),
        ("cga-vector", ["--max-seconds", "0.01"]),
    ] {
        let ran = bench(
            &["solve", "--solver", solver, limit[0], limit[1]],
            &EASY[..82],
        );
        assert!(ran.stderr.contains(limit[0]));
        assert_eq!((ran.status, ran.stdout.as_str()), (1, "unsolved\n"));
    }
}

#[test]
fn bad_settings_are_refused_with_advice() {
    bench(&["solve", "--solver", "hgsa"], "").refused(&["nearest is \"hgasa\""]);
    bench(&["solve", "--solver", "sa", "--set", "cooling"], "").refused(&["KEY=VALUE"]);
    bench(&["solve", "--solver", "sa", "--set", "cooling=2"], "").refused(&["from 0 to 1"]);
    bench(&["solve", "--set", "cooling=1"], "").refused(&["exact has no parameter"]);
}

#[test]
fn every_listed_default_can_be_set() {
    let listing = bench(&["solvers"], "").succeeded();
    let names: Vec<_> = listing
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(names.len(), 23);
    for name in names {
        let help = bench(&["solvers", name], "").succeeded();
        let defaults = help
            .lines()
            .filter_map(|line| Some(line.strip_prefix("  ")?.split_once(" (")?.0))
            .filter(|line| line.contains(" = "));
        let settings: Vec<_> = defaults
            .map(|setting| format!("--set={}", setting.replace(" = ", "=")))
            .collect();
        let arguments: Vec<_> = ["solve", "--solver", name]
            .into_iter()
            .chain(settings.iter().map(String::as_str))
            .collect();
        assert!(!settings.is_empty());
        assert_eq!(
            bench(&arguments, ".234341221434321").succeeded(),
            "1234341221434321\n"
        );
    }
}

#[test]
fn every_command_has_an_example_and_completes() {
    let (help, script) = (
        bench(&["--help"], "").succeeded(),
        bench(&["completions", "bash"], "").succeeded(),
    );
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|word| !["", "help"].contains(word))
        .collect();
    assert!(commands.contains(&"solve") && commands.contains(&"completions"));
    for command in commands {
        let help = bench(&[command, "--help"], "").succeeded();
        let (_, examples) = help
            .split_once("Example")
            .unwrap_or_else(|| panic!("{command} has no example"));
        assert!(examples.contains(&format!("sudoku-bench {command}")) && script.contains(command));
    }
    assert!(script.contains("rpso-vector"));
}
