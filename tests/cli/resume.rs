//! Whatever happens to a run, it ends with the rows of a plain one.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use sudoku_bench::rng::Rng;

use crate::lab::{EASY, Lab};

const EXPERIMENT: &str = "seed = 1
trials = 4
puzzles = ['p.txt']
budget.evaluations = 3000
log.sample_every = 1000
[[solver]]
name = 'sa'
label = 'a, \"quoted\"'
temperature = 0.4
[[solver]]
name = 'hgasa'
";

fn with_plain_run(experiment: &str) -> Lab {
    let lab = Lab::new(experiment);
    lab.run("plain").succeeded();
    lab
}

fn stored_bytes(lab: &Lab) -> u64 {
    fs::metadata(lab.path("out/trials.csv")).map_or(0, |file| file.len())
}

/// Starts a run, and waits until it has stored this many bytes of trials or has ended.
fn start(lab: &Lab, bytes: u64) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
    let mut child = command
        .args(lab.arguments("run @e.toml --no-report --out @out"))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while stored_bytes(lab) < bytes && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    child
}

#[test]
fn a_run_killed_at_random_moments_ends_with_the_same_rows() {
    let lab = with_plain_run(&EXPERIMENT.replace("trials = 4", "trials = 400"));
    let (mut rng, mut killed) = (Rng::new(1), 0);
    for round in 0..16 {
        // Some are killed among the trials, and some while they open the folder.
        let mut child = start(
            &lab,
            if round % 2 == 0 {
                stored_bytes(&lab) + rng.below(40_000) as u64
            } else {
                0
            },
        );
        std::thread::sleep(Duration::from_micros(rng.below(10_000) as u64));
        child.kill().unwrap();
        killed += u32::from(!child.wait().unwrap().success());
    }
    assert!(killed > 0);
    lab.run("out").succeeded();
    assert_eq!(lab.timeless("out"), lab.timeless("plain"));
}

#[test]
fn a_torn_row_is_never_data() {
    let lab = with_plain_run(EXPERIMENT);
    lab.run("out").succeeded();
    let mut rng = Rng::new(1);
    let cuts = [2, 3, 11, 90, 200]
        .into_iter()
        .chain((0..8).map(|_| rng.below(4000)))
        .chain([usize::MAX]);
    for cut in cuts {
        let trials = lab.read("out/trials.csv");
        let kept = &trials[..trials.len().saturating_sub(cut).max(10)];
        lab.write("out/trials.csv", kept);
        lab.write(
            "out/traces.csv",
            lab.read("out/traces.csv") + "hgasa,p.txt:3,4,17",
        );
        lab.write(
            "out/samples.csv",
            lab.read("out/samples.csv") + "\"a, \"\"quo",
        );
        let lacks_only_its_line_end = trials[kept.len()..].starts_with('\n');
        let lines = kept.matches('\n').count() + usize::from(lacks_only_its_line_end);
        let whole_rows = lines.saturating_sub(1);
        assert!(
            lab.run("out --dry-run")
                .succeeded()
                .contains(&format!("{whole_rows} already"))
        );
        lab.run("out").succeeded();
        assert_eq!(lab.timeless("out"), lab.timeless("plain"));
    }
}

#[test]
fn a_damaged_row_is_an_error_and_nothing_is_dropped() {
    let lab = with_plain_run(EXPERIMENT);
    lab.edit("plain/trials.csv", "hgasa,p.txt:1,2,", "hgasa,p.txt:1,two,");
    let before = lab.read("plain/trials.csv");
    lab.run("plain")
        .refused(&["trials.csv, line 15", "\"two\" is not a valid replicate"]);
    assert_eq!(lab.read("plain/trials.csv"), before);
}

#[test]
fn trials_whose_puzzles_are_lost_are_not_given_to_new_ones() {
    let lab = with_plain_run(EXPERIMENT);
    fs::remove_file(lab.path("plain/puzzles.csv")).unwrap();
    lab.write("p.txt", &EASY[82..]);
    lab.run("plain")
        .refused(&["trials.csv, line 2", "not a valid puzzle"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_only_the_trials_in_flight() {
    let lab = with_plain_run(EXPERIMENT);
    // A limit on the size of files makes a write fail part of the way through, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 12; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_sudoku-bench"),
    ]);
    let output = limited
        .args(lab.arguments("run @e.toml --out @out"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!(lab.run("out").stderr.contains("Resuming"));
    assert_eq!(lab.timeless("out"), lab.timeless("plain"));
}

#[cfg(unix)]
#[test]
fn a_second_process_is_refused_and_ctrl_c_exits_with_130() {
    let lab = Lab::new(&EXPERIMENT.replace("trials = 4", "trials = 100_000"));
    let mut first = start(&lab, 1000);
    let rivals = [lab.run("out"), lab.run("out --fresh")];
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", first.id())])
        .status()
        .unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(130));
    rivals
        .into_iter()
        .for_each(|rival| rival.refused(&["in use"]));
}

#[test]
fn additions_run_only_what_is_missing() {
    let lab = Lab::new(EXPERIMENT);
    lab.run("out").succeeded();
    let before = lab.rows("out/trials.csv");
    lab.write("p.txt", &EASY[..4 * 82]);
    lab.edit("e.toml", "trials = 4", "trials = 5");
    lab.edit(
        "e.toml",
        "[[solver]]",
        "[[solver]]\nname = 'qsa'\n[[solver]]",
    );
    assert!(lab.run("out").stderr.contains("24 of 60 trials are done"));
    let after = lab.rows("out/trials.csv");
    assert!(
        before.iter().all(|row| after.contains(row)),
        "times included"
    );
    lab.run("plain").succeeded();
    assert_eq!(lab.timeless("out"), lab.timeless("plain"));
}

#[test]
fn a_change_is_refused_by_name() {
    for (file, from, to, difference) in [
        (
            "e.toml",
            "seed = 1",
            "seed = 2",
            "seed has changed from 1 to 2",
        ),
        (
            "e.toml",
            "3000",
            "3001",
            "budget evaluations has changed from 3000 to 3001",
        ),
        (
            "e.toml",
            "0.4",
            "0.5",
            "the temperature of a, \"quoted\" has changed from 0.4 to 0.5",
        ),
        (
            "e.toml",
            "trials = 4",
            "trials = 3",
            "trials has changed from 4 to 3",
        ),
        ("e.toml", "'hgasa'", "'qsa'", "solver hgasa is no longer"),
        (
            "p.txt",
            "2..39",
            "2...9",
            "puzzle p.txt:1 is now a different puzzle",
        ),
        (
            "p.txt",
            "",
            "# moved\n",
            "puzzle p.txt:1 is now named p.txt:2",
        ),
        (
            "plain/manifest.json",
            "\"revision\": 1",
            "\"revision\": 0",
            "revision of a, \"quoted\" has changed from 0 to 1",
        ),
    ] {
        let lab = with_plain_run(EXPERIMENT);
        let before = lab.read("plain/trials.csv");
        lab.edit(file, from, to);
        lab.run("plain").refused(&[difference, "--fresh"]);
        assert_eq!(lab.read("plain/trials.csv"), before);
        lab.run("plain --fresh").succeeded();
    }
}

#[test]
fn files_that_the_bench_did_not_write_are_left_alone() {
    let lab = with_plain_run(&EXPERIMENT.replace("log.sample_every = 1000", ""));
    let mine = [
        "plain/notes.txt",
        "plain/report/mine.svg",
        "plain/samples.csv",
        "fourth/report/summary.csv",
        "other/puzzles.csv",
        "third/manifest.json",
    ];
    mine.iter().for_each(|file| lab.write(file, "{}"));
    lab.write("plain/report/ert.svg", "");
    lab.write("plain/report/.written", "ert.svg\n../notes.txt\n");
    lab.run("plain --fresh").succeeded();
    lab.run("other --fresh")
        .refused(&["puzzles.csv is there already"]);
    lab.run("fourth").refused(&["summary.csv is there already"]);
    lab.run("third --fresh")
        .refused(&["manifest.json is there already"]);
    assert!(mine.iter().all(|file| lab.read(file) == "{}") && !lab.has("plain/report/ert.svg"));
}

#[test]
fn shards_merge_into_the_rows_of_a_plain_run_even_after_growing() {
    let lab = Lab::new(EXPERIMENT);
    let run_shards = || {
        (1..=3).for_each(|shard| drop(lab.run(&format!("s{shard} --shard {shard}/3")).succeeded()))
    };
    run_shards();
    lab.edit(
        "e.toml",
        "[[solver]]",
        "[[solver]]\nname = 'qsa'\n[[solver]]",
    );
    run_shards();
    lab.run("plain").succeeded();
    for _ in 0..2 {
        lab.command("merge @s3 @s1 @s2 --out @out --no-report")
            .succeeded();
        assert_eq!(lab.timeless("out"), lab.timeless("plain"));
    }
    assert!(lab.run("out").stderr.contains("0 to run"));
}

#[test]
fn merge_notices_what_is_missing_doubled_or_mismatched() {
    let lab = with_plain_run(EXPERIMENT);
    for out in [
        "s1 --shard 1/2",
        "s2 --shard 2/2",
        "third --shard 2/3",
        "short --shard 2/2",
    ] {
        lab.run(out).succeeded();
    }
    lab.tear("short/trials.csv");
    lab.edit("e.toml", "trials = 4", "trials = 5");
    lab.run("longer --shard 2/2").succeeded();
    lab.edit("e.toml", "seed = 1", "seed = 2");
    lab.run("reseeded --shard 2/2").succeeded();
    for (folders, fault) in [
        ("@s1", "missing shard 2 of 2"),
        ("@s1 @s2 @s1", "shard 1/2 is given twice"),
        ("@s1 @third", "one of 3 shards"),
        ("@s1 @short", "11 of its 12 trials"),
        ("@s1 @longer", "trials has changed from 4 to 5"),
        ("@s1 @reseeded", "seed has changed"),
        ("@s1 @plain", "not a shard"),
        ("@s1 @nothing", "not a results folder"),
    ] {
        lab.command(&format!("merge {folders} --out @out"))
            .refused(&[fault]);
        assert!(!lab.has("out"));
    }
    lab.run("out --shard 0/2").refused(&["I from 1 to N"]);
}
