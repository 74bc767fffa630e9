//! Reading and streaming, through `solve` and `count`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::bench;

const PUZZLE: &str =
    "....2..3992.34..576......845.2.3......68.7.9...8..24631...63.2.8..2.1......4.9..5";
const SOLUTION: &str =
    "485726139921348657637195284592634871346817592718952463174563928859271346263489715";
/// Long enough for the slowest machine; a test waits for it only when it fails.
const PATIENCE: Duration = Duration::from_secs(30);

#[test]
fn every_form_gives_the_same_answer() {
    let files = std::fs::read_dir("tests/fixtures/forms").unwrap().count();
    let ran = bench(&["solve", "tests/fixtures/forms"], "");
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    assert_eq!(ran.stdout, format!("{SOLUTION}\n").repeat(files));
}

#[test]
fn files_as_people_publish_them_are_read_or_explained() {
    let expected = std::fs::read_to_string("tests/fixtures/inputs-expected.tsv").unwrap();
    for row in expected.lines().skip(1) {
        let [file, status, answers, words] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let ran = bench(&["solve", &format!("tests/fixtures/inputs/{file}")], "");
        let found = ran.stdout.trim_end().replace('\n', ",");
        assert!(
            ["any", &ran.status.to_string()].contains(&status),
            "{file}: {}",
            ran.stderr
        );
        assert!(["any", &found].contains(&answers), "{file}: {found}");
        assert!(ran.stderr.contains(words), "{file}: {}", ran.stderr);
    }
}

#[test]
fn solve_says_once_how_many_puzzles_had_several_solutions() {
    let [four, nine, sixteen] = [16, 81, 256].map(|cells| ".".repeat(cells));
    let ran = bench(
        &[
            "solve",
            &four,
            PUZZLE,
            &nine,
            ".234/3.12/21.3/432.",
            &sixteen,
        ],
        "",
    );
    assert_eq!(ran.stderr.lines().count(), 1);
    assert!(
        ran.stderr.contains("3 puzzles had several solutions"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_large_answer_is_in_the_notation_of_its_puzzle() {
    let ran = bench(&["solve", "tests/fixtures/large"], "");
    let first_rows = [
        "6b0f38d2a5e194c738d2",
        "7C1G49E3B6F2A5D849E3",
        "GLAPDINCKFOBJEMHDINC",
        "7 12 1 16 4 9 14 3 1",
    ];
    let starts: Vec<_> = ran.stdout.lines().map(|line| &line[..20]).collect();
    assert_eq!(starts, first_rows);
    assert_eq!(bench(&["solve"], ran.stdout.clone()).stdout, ran.stdout);
}

#[test]
fn a_bad_record_keeps_its_place() {
    let ran = bench(&["solve", "tests/fixtures/damaged.txt"], "");
    assert_eq!(
        (ran.status, ran.stdout),
        (2, format!("{SOLUTION}\ninvalid\nnone\n"))
    );
    assert!(ran.stderr.contains("damaged.txt:2:41: expected a digit"));
    assert!(
        ran.stderr
            .contains("damaged.txt:3: the givens at row 1, column 1 and")
    );
}

#[test]
fn a_bad_input_is_an_error_with_no_answer() {
    for (arguments, stdin, reason) in [
        (
            &["count"][..],
            &b"Just a title\n"[..],
            "stdin: no puzzle found",
        ),
        (&["count"], b"PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0", "binary"),
        (
            &["count", PUZZLE, "lost.txt"],
            b"",
            "lost.txt: no such file",
        ),
    ] {
        let ran = bench(arguments, stdin);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(reason), "{}", ran.stderr);
    }
}

#[test]
fn puzzles_may_be_typed_even_if_they_begin_like_a_flag() {
    let dashes = PUZZLE.replace('.', "-");
    let ran = bench(
        &[
            "count",
            &dashes,
            "-",
            "..../..../..../....",
            "--limit",
            "300",
        ],
        PUZZLE,
    );
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "1\n1\n288\n"));
}

#[test]
fn a_budget_ends_a_count_as_unsolved() {
    let ran = bench(&["count", "--max-evaluations", "50", &".".repeat(625)], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "unsolved\n"));
    let ran = bench(
        &[
            "count",
            "--max-seconds",
            "0.01",
            "--limit",
            "18000000000000000000",
            &".".repeat(81),
        ],
        "",
    );
    assert!(
        ran.stderr.contains("stopped after 0.01 s"),
        "{}",
        ran.stderr
    );
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let (empty, short) = (".".repeat(81), &PUZZLE[1..]);
    let record = |index: usize| match index {
        _ if index % 997 == 500 => (empty.as_str(), "20000+"),
        _ if index % 101 == 7 => (short, "invalid"),
        _ if index.is_multiple_of(13) => ("................", "288"),
        _ => (PUZZLE, "1"),
    };
    let (input, expected): (Vec<_>, Vec<_>) = (0..5000).map(record).unzip();
    for threads in ["1", "2", "7"] {
        let ran = bench(
            &["count", "--limit", "20000", "--threads", threads],
            input.join("\n"),
        );
        assert!(
            ran.stdout.lines().eq(expected.iter().copied()),
            "{threads} threads"
        );
    }
}

fn start_counting() -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
    command
        .arg("count")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn an_answer_does_not_wait_for_the_next_puzzle() {
    let mut child = start_counting();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stdout)
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    for puzzle in [PUZZLE, PUZZLE, "12....1.2......1", "12..\n..1.\n2...\n...1"] {
        writeln!(stdin, "{puzzle}").unwrap();
        let expected = bench(&["count"], puzzle).stdout;
        assert_eq!(answers.recv_timeout(PATIENCE).unwrap(), expected.trim());
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_stream_quietly() {
    let mut child = start_counting();
    drop(child.stdout.take());
    // The input stays open, so only the failed write can end the command.
    let mut stdin = child.stdin.take().unwrap();
    while writeln!(stdin, "{PUZZLE}").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
