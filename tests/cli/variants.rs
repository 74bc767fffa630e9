//! Killer, calcudoku and Takuzu through the commands.

use std::collections::BTreeSet;

use crate::support::bench;

const KILLER: &str = "killer 4\n3: r1c1 r1c2\n7: r1c3 r1c4\n5: r2c1 r3c1\n5: r2c2 r2c3\n\
                      5: r2c4 r3c4\n5: r3c2 r3c3\n10: r4c1 r4c2 r4c3 r4c4\n";
const CALCUDOKU: &str = "3:a_3aab_,s1d3m6a6";

#[test]
fn forms_and_kinds_mix_in_one_stream() {
    let text = format!(
        "# a comment\n{KILLER}\n.234/3.12/21.3/432.\nCalcudoku 1\n{CALCUDOKU}\tnote\n\
         takuzu 4\n\n1...\n....\n....\n....\ntakuzu 2; 1./..\n\"{CALCUDOKU}\",note\n{CALCUDOKU},note"
    );
    let ran = bench(&["solve"], text);
    assert_eq!(
        ran.stdout,
        "1234341221434321\n1234341221434321\n123231312\n1001001101101100\n1001\n123231312\n123231312\n"
    );
    assert_eq!(ran.status, 0);
    assert!(
        ran.stderr
            .starts_with("note: 2 puzzles had several solutions"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_variant_can_be_typed_as_an_argument() {
    for (puzzle, count) in [
        ("takuzu 4", "72"),
        ("6x6u:zl", "4140"),
        (CALCUDOKU, "1"),
        (KILLER, "2"),
    ] {
        assert_eq!(
            bench(&["count", puzzle], "").stdout.trim(),
            count,
            "{puzzle}"
        );
    }
    let listed = bench(&["count", "--list", "takuzu 2"], "").stdout;
    assert!(
        listed.contains("0110\n") && listed.contains("1001\n"),
        "{listed}"
    );
}

#[test]
fn a_bad_variant_is_named_and_the_rest_are_answered() {
    let overlapping = "calcudoku 3; 3+: r1c3 r2c3; 3+: r2c2 r2c3";
    let ran = bench(
        &["solve"],
        format!("takuzu 5\n{overlapping}\n{CALCUDOKU}\n"),
    );
    assert_eq!(
        (ran.status, &*ran.stdout),
        (2, "invalid\ninvalid\n123231312\n")
    );
    for words in [":1:1: the side 5 is odd", ":2:1: cages overlap: r2c3"] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn a_slip_in_the_sums_is_pointed_out() {
    let ran = bench(&["solve"], KILLER.replace("3:", "4:"));
    assert_eq!((ran.status, &*ran.stdout), (0, "none\n"));
    assert!(ran.stderr.contains("add up to 41"), "{}", ran.stderr);
}

#[test]
fn a_solver_that_cannot_take_a_variant_names_those_that_can() {
    for solver in ["exact", "sat", "ilp", "auto", "sa", "ga"] {
        let ran = bench(&["solve", CALCUDOKU, "--solver", solver], "");
        assert_eq!(ran.stdout, "123231312\n", "{solver}: {}", ran.stderr);
    }
    let ran = bench(&["solve", CALCUDOKU, "--solver", "bp"], "");
    assert_eq!(ran.status, 2);
    assert!(
        ["exact", "sat", "ilp"]
            .iter()
            .all(|name| ran.stderr.contains(name))
    );
}

#[test]
fn generated_variants_read_back_with_one_solution() {
    for kind in ["killer", "calcudoku", "takuzu"] {
        for format in ["line", "grid"] {
            let arguments = [
                "generate", "--kind", kind, "--count", "3", "--format", format,
            ];
            let puzzles = bench(&arguments, "").stdout;
            assert_eq!(bench(&["count"], puzzles).stdout, "1\n1\n1\n", "{kind}");
        }
    }
}

#[test]
fn a_variant_that_cannot_be_generated_is_refused() {
    for (arguments, words) in [
        ("takuzu --size 7", "odd"),
        ("takuzu --size 100", "up to side"),
        ("takuzu --size 6 --givens 1", "fewest"),
        ("calcudoku --box 2x2", "no boxes"),
        ("killer --singles", "classic"),
    ] {
        let arguments = ["generate", "--kind"]
            .into_iter()
            .chain(arguments.split(' '));
        let ran = bench(&arguments.collect::<Vec<_>>(), "");
        assert_eq!((ran.status, &*ran.stdout), (2, ""));
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn an_experiment_stores_variants_that_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let takuzu = bench(&["generate", "--kind", "takuzu"], "").stdout;
    let puzzles = format!("{KILLER}\n{takuzu}{CALCUDOKU}\n.234/3.12/21.3/432.\ntakuzu 2\n");
    std::fs::write(path("puzzles.txt"), &puzzles).unwrap();
    let experiment = "seed = 1\ntrials = 1\npuzzles = ['puzzles.txt']\n\
                      [budget]\nevaluations = 100000\n[[solver]]\nname = 'exact'\n";
    std::fs::write(path("run.toml"), experiment).unwrap();
    let ran = bench(&["run", &path("run.toml"), "--out", &path("out")], "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);

    let stored = bench(&["solve", &path("out/puzzles.csv")], "").stdout;
    let sorted = |text: &str| text.lines().map(String::from).collect::<BTreeSet<_>>();
    assert_eq!(stored.lines().count(), 5);
    assert_eq!(sorted(&stored), sorted(&bench(&["solve"], puzzles).stdout));
    let trials = std::fs::read_to_string(path("out/trials.csv")).unwrap();
    assert!(trials.contains(",true,01/10,"), "{trials}");
}
