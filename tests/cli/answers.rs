//! Answers that were made elsewhere.

use crate::lab::Lab;

const PUZZLES: &str = "12....1.2......1\n1234..1.2......1\n1234341221......\n123434122143....\n";
const SOLUTION: &str = "1234341221434321";

fn with_answers(answers: &str) -> Lab {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget = { seconds = 2, evaluations = 100 }\n[[solver]]\nname = 'net'\nanswers = 'a.csv'",
    );
    lab.write("p.txt", PUZZLES);
    lab.write("a.csv", answers);
    lab
}

fn columns(lab: &Lab, names: &[&str]) -> Vec<String> {
    let rows = lab.rows("out/trials.csv");
    let fields = |row: &crate::lab::Row| {
        names
            .iter()
            .map(|&name| row[name].clone())
            .collect::<Vec<_>>()
            .join(" ")
    };
    rows.iter().map(fields).collect()
}

#[test]
fn each_answer_is_checked_and_a_missing_one_is_a_failure() {
    let lab = with_answers(&format!(
        "\u{feff}Puzzle,answer\r\n1200001020000001,{SOLUTION}\r\np.txt:2,1234341221434411\r\np.txt:3,4321214334121234\r\n"
    ));
    lab.command("run @e.toml --out @out").succeeded();
    assert_eq!(
        columns(&lab, &["stop", "counted", "evaluations", "cpu_seconds"]),
        [
            "solved none  ",
            "finished none  ",
            "error none  ",
            "finished none  "
        ]
    );
    assert!(lab.read("out/trial-errors.csv").contains("changed a given"));
    assert!(
        lab.command("verify @out --all")
            .succeeded()
            .contains("again: 4\n")
    );
    lab.edit("a.csv", "4411", "4321");
    lab.run("out").refused(&["net has changed"]);
}

#[test]
fn costs_are_the_files_word_and_the_budget_holds() {
    let lab = with_answers(&format!(
        "puzzle,answer,seconds,evaluations\np.txt:1,{SOLUTION},0.5,7\np.txt:2,{SOLUTION},3,7\np.txt:3,{SOLUTION},1,101\n"
    ));
    lab.run("out").succeeded();
    assert_eq!(
        columns(&lab, &["stop", "counted", "evaluations", "cpu_seconds"]),
        [
            "solved solver 7 0.500000000",
            "seconds solver 7 2.000000000",
            "evaluations solver 100 1.000000000",
            "finished solver 100 "
        ]
    );
}

#[test]
fn a_damaged_file_is_named_with_its_line() {
    for (text, phrases) in [
        ("puzzle;answer\n", ["a.csv, line 1", "header"]),
        ("puzzle,answer\np.txt:9,\n", ["a.csv, line 2", "p.txt:9"]),
        ("puzzle,answer\np.txt:1,123\n", ["a.csv, line 2", "no grid"]),
        (
            "puzzle,answer\np.txt:1,\np.txt:1,\n",
            ["a.csv, line 3", "replicate"],
        ),
        ("puzzle,answer\np.txt:1,,\n", ["a.csv, line 2", "3 fields"]),
        (
            "puzzle,answer,seconds\np.txt:1,,soon\n",
            ["a.csv, line 2", "seconds"],
        ),
        (
            "puzzle,answer,seconds\np.txt:1,,-1\n",
            ["a.csv, line 2", "negative"],
        ),
        ("puzzle,answer\n", ["e.toml, line 6", "none of"]),
    ] {
        let lab = with_answers(text);
        lab.run("out").refused(&phrases);
        assert!(!lab.has("out"));
    }
}
