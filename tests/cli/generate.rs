//! `generate`, and listing solutions with `count --list`.

use std::collections::BTreeSet;

use crate::support::{Ran, bench};

fn generate(arguments: &str) -> Ran {
    let arguments: Vec<_> = ["generate"]
        .into_iter()
        .chain(arguments.split(' '))
        .collect();
    bench(&arguments, "")
}

#[test]
fn unique_puzzles_are_distinct_and_count_as_unique() {
    let puzzles = generate("--givens 28 --unique --count 20").stdout;
    assert_eq!(BTreeSet::from_iter(puzzles.lines()).len(), 20);
    assert!(
        puzzles
            .lines()
            .all(|line| line.replace('.', "").len() == 28)
    );
    assert_eq!(bench(&["count"], puzzles).stdout, "1\n".repeat(20));
}

#[test]
fn a_series_depends_only_on_its_seed() {
    let series = generate("--percent 40 --count 9 --seed 5 --threads 1").stdout;
    let longer = generate("--percent 40 --count 30 --seed 5 --threads 3").stdout;
    assert_eq!(longer[..9 * 82], series);
    assert_ne!(generate("--percent 40 --count 9 --seed 6").stdout, series);
}

#[test]
fn every_format_reads_back_at_every_size() {
    for size in [4, 9, 16, 25] {
        for format in ["line", "grid", "order"] {
            let made = generate(&format!(
                "--size {size} --percent 70 --unique --count 2 --format {format}"
            ));
            let counted = bench(&["count"], made.stdout);
            assert_eq!(
                counted.stdout, "1\n1\n",
                "{size} as {format}: {}",
                counted.stderr
            );
        }
    }
}

#[test]
fn a_bad_request_says_what_to_do() {
    for (arguments, message) in [
        ("--givens 16 --unique", "at least 17"),
        ("--givens 82", "81 or fewer"),
        ("--percent -5", "from 0 to 100"),
        ("--size 7 --percent 50", "1x7"),
        (
            "--size 9 --box 2x3 --percent 50",
            "leave out the size or the box",
        ),
        ("--size 6 --percent 50 --format order", "square boxes"),
        ("--givens 30 --percent 50", "cannot be used with"),
        ("--unique", "--givens"),
    ] {
        let ran = generate(arguments);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{arguments}");
        assert!(ran.stderr.contains(message), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn a_listing_gives_each_puzzles_solutions_and_then_their_count() {
    let ran = bench(
        &["count", "--list"],
        "................\n11..............\n.2343.1221.3432.\n",
    );
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!(BTreeSet::from_iter(&lines[..288]).len(), 288);
    assert_eq!(lines[288..], ["288", "0", "1234341221434321", "1"]);
}

#[test]
fn a_long_listing_keeps_its_order_and_stops_at_the_limit() {
    let ran = bench(
        &["count", "--list", "--limit", "3000"],
        format!("{}\n", ".".repeat(81)).repeat(2),
    );
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!(
        (lines.len(), lines[3000], lines[6001]),
        (6002, "3000+", "3000+")
    );
    assert_eq!(BTreeSet::from_iter(&lines[..3000]).len(), 3000);
}
