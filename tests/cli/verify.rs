//! A stranger can check a folder, repeat it, and join it with others.

use sudoku_bench::rng::Rng;

use crate::lab::Lab;

const EXPERIMENT: &str = "trials = 3
puzzles = 'p.txt'
budget.evaluations = 4000
log.sample_every = 1500
group_by = 'batch'
generate = [{ givens = 50 }, { kind = 'killer', size = 4 }]
[[solver]]
name = 'sa'
label = 'a, \"b\"'
temperature = [0.3, 0.4]
cooling = 1
[[solver]]
name = 'exact'
";

fn finished() -> Lab {
    let lab = Lab::new(EXPERIMENT);
    lab.run("out").succeeded();
    lab
}

/// The file with one field of one row changed.
fn altered(text: &str, row: usize, column: &str, alter: impl Fn(&str) -> String) -> Vec<u8> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let (header, mut writer) = (
        reader.headers().unwrap().clone(),
        csv::Writer::from_writer(Vec::new()),
    );
    writer.write_record(&header).unwrap();
    for (number, record) in reader.records().enumerate() {
        let field = |(name, field)| {
            if (number, name) == (row, column) {
                alter(field)
            } else {
                String::from(field)
            }
        };
        writer
            .write_record(header.iter().zip(&record.unwrap()).map(field))
            .unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn a_sound_folder_passes_and_says_what_was_not_checked() {
    let lab = finished();
    let some = lab.command("verify @out").succeeded();
    assert!(
        some.contains("checked: 45\n")
            && some.contains("again: 9\n")
            && some.contains("Not checked: times"),
        "{some}"
    );
    assert!(
        lab.command("verify @out --all")
            .succeeded()
            .contains("again: 45\n")
    );
}

#[test]
fn a_folder_without_trials_does_not_pass() {
    let lab = finished();
    let trials = lab.read("out/trials.csv");
    let header = trials.lines().next().unwrap();
    lab.write("out/trials.csv", format!("{header}\n"));
    lab.command("verify @out").refused(&["holds no trials"]);
    std::fs::remove_file(lab.path("out/trials.csv")).unwrap();
    lab.command("verify @out").refused(&["holds no trials"]);
}

#[test]
fn any_single_altered_count_grid_or_trace_line_is_found() {
    let (lab, mut rng) = (finished(), Rng::new(1));
    let one_more = |field: &str| (field.parse::<u64>().unwrap() + 1).to_string();
    let other_grid = |grid: &str| {
        format!(
            "{}{}",
            &grid[..grid.len() - 1],
            if grid.ends_with('1') { 2 } else { 1 }
        )
    };
    for (file, columns) in [
        (
            "out/trials.csv",
            &["seed", "evaluations", "iterations", "best_fitness", "grid"][..],
        ),
        (
            "out/traces.csv",
            &["evaluations", "iterations", "best_fitness"],
        ),
        ("out/samples.csv", &["evaluations"]),
    ] {
        let (text, rows) = (lab.read(file), lab.rows(file).len());
        for &column in columns {
            let alter = |field: &str| {
                if column == "grid" {
                    other_grid(field)
                } else {
                    one_more(field)
                }
            };
            lab.write(file, altered(&text, rng.below(rows), column, alter));
            let ran = lab.command("verify @out --all");
            assert!(
                ran.status == 1 && ran.stdout.contains("differ: 1\n"),
                "{file} {column}: {}",
                ran.stdout
            );
        }
        lab.write(file, text);
    }
}

#[test]
fn an_edit_to_what_describes_the_trials_is_found() {
    let lab = finished();
    let smallest = &lab.rows("out/puzzles.csv")[0]["smallest"];
    let other = &smallest.chars().rev().collect::<String>();
    for (file, from, to, phrase) in [
        ("puzzles.csv", ",34,1,", ",30,1,", "puzzles.csv, line 2"),
        ("puzzles.csv", ",34,1,", ",34,2+,", "p.txt:1: solutions"),
        ("puzzles.csv", smallest, other, "p.txt:1: smallest"),
        ("solvers.csv", "cooling,1", "cooling,0.9", "solvers.csv has"),
        ("experiment.toml", "seed = 1", "seed = 2", "seed = 2"),
        ("experiment.toml", "cooling = 1", "", "cooling = 1"),
        (
            "experiment.toml",
            "trials = 3",
            "trials = ",
            "not valid TOML",
        ),
    ] {
        let file = &format!("out/{file}");
        let sound = lab.read(file);
        lab.edit(file, from, to);
        let ran = lab.command("verify @out");
        assert!(
            ran.status == 1 && ran.stdout.contains(phrase),
            "{to}: {}",
            ran.stdout
        );
        lab.write(file, sound);
    }
    // Saving a file is no edit.
    let saved = lab.read("out/solvers.csv").replace("false", "FALSE");
    lab.write("out/solvers.csv", saved.replace('\n', "\r\n"));
    lab.edit("out/experiment.toml", "seed = 1", "seed=1 # as published");
    lab.command("verify @out").succeeded();
}

#[test]
fn a_ground_truth_that_no_search_reaches_is_not_said_to_be_checked() {
    let lab = Lab::new(
        "trials = 1\ngenerate = { size = 49, percent = 54 }\nsolver.name = 'sa'\nbudget.evaluations = 1",
    );
    lab.run("out").succeeded();
    lab.edit("out/puzzles.csv", ",unknown,", ",1,");
    let said = lab.command("verify @out").succeeded();
    assert!(said.contains("ground truth of 1 of the puzzles"), "{said}");
}

#[test]
fn counts_that_were_all_divided_are_found_by_a_sample() {
    let lab = Lab::new(
        "puzzles = 'p.txt'\ntrials = 4\nbudget.evaluations = 1e6\nlog.traces = false\nsolver.name = 'sa'",
    );
    lab.run("out").succeeded();
    for row in 0..12 {
        let tenth = |count: &str| count[..count.len() - 1].to_owned();
        lab.write(
            "out/trials.csv",
            altered(&lab.read("out/trials.csv"), row, "evaluations", tenth),
        );
    }
    let ran = lab.command("verify @out");
    assert!(
        ran.status == 1 && ran.stdout.contains("when it is run again"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_trial_that_ran_out_of_time_is_run_to_the_same_count() {
    let lab = Lab::new(
        "puzzles = 'p.txt'\ntrials = 1\nbudget.seconds = 0.02\nsolver = { name = 'sa', temperature = 50, cooling = 1 }",
    );
    lab.run("out").succeeded();
    assert!(
        lab.rows("out/trials.csv")
            .iter()
            .all(|row| row["stop"] == "seconds")
    );
    assert!(
        lab.command("verify @out --all")
            .succeeded()
            .contains("again: 3\n")
    );
}

#[test]
fn a_folder_is_repeated_from_nothing_but_itself() {
    let lab = finished();
    std::fs::remove_file(lab.path("p.txt")).unwrap();
    std::fs::rename(lab.path("out"), lab.path("moved")).unwrap();
    lab.command("run @moved/experiment.toml --out @new --no-report")
        .succeeded();
    assert_eq!(lab.timeless("new"), lab.timeless("moved"));
    for file in ["puzzles.csv", "solvers.csv", "experiment.toml"] {
        assert_eq!(
            lab.read(&format!("new/{file}")),
            lab.read(&format!("moved/{file}"))
        );
    }
    assert!(!lab.read("new/manifest.json").contains(&lab.path("")));
}

#[test]
fn a_users_own_experiment_file_is_never_replaced() {
    let lab = Lab::new(EXPERIMENT);
    lab.write("out/experiment.toml", "# mine");
    for flags in ["out", "out", "out --fresh"] {
        lab.run(flags).succeeded();
        assert_eq!(lab.read("out/experiment.toml"), "# mine");
    }
}

#[test]
fn what_a_power_cut_lost_is_run_again() {
    let (lab, mut rng) = (finished(), Rng::new(2));
    let clean = lab.timeless("out");
    for file in ["out/traces.csv", "out/samples.csv", "out/trials.csv"] {
        for damage in 0..4 {
            let mut bytes = lab.read(file).into_bytes();
            let start = if damage == 0 {
                0
            } else {
                rng.below(bytes.len() - 200)
            };
            match damage {
                3 => bytes.truncate(start),
                _ => bytes[start..start + 200].fill(0),
            }
            lab.write(file, bytes);
            lab.run("out").succeeded();
            assert_eq!(lab.timeless("out"), clean, "{file} at {start}");
        }
    }
}

#[test]
fn runs_of_different_settings_are_joined() {
    let lab = finished();
    lab.edit("e.toml", "[0.3, 0.4]", "[0.3]");
    lab.run("one").succeeded();
    lab.edit("e.toml", "[0.3]", "[0.4]");
    lab.run("other").succeeded();
    let run = std::fs::File::create(lab.path("other/.lock")).unwrap();
    run.lock().unwrap();
    lab.command("merge @one @other --out @both")
        .refused(&["other"]);
    assert!(!lab.has("both"));
    run.unlock().unwrap();
    for _ in 0..2 {
        lab.command("merge @one @other --out @both --no-report")
            .succeeded();
    }
    let sorted = |folder| itertools::sorted(lab.timeless(folder)).collect::<Vec<_>>();
    assert_eq!(sorted("both"), sorted("out"));
    lab.command("verify @both --all").succeeded();

    for (from, to, fault) in [
        ("cooling = 1", "cooling = 0.9", "the cooling of"),
        ("trials = 3", "trials = 3\nseed = 2", "seed has changed"),
    ] {
        lab.edit("e.toml", from, to);
        lab.run("third --fresh").succeeded();
        lab.command("merge @other @third --out @no")
            .refused(&["third cannot be joined with", fault]);
        assert!(!lab.has("no"));
    }
}

#[test]
fn a_larger_sample_holds_a_smaller() {
    let lab = Lab::new(
        "puzzles = 'p.txt'\nsample = 4\ntrials = 1\nbudget.evaluations = 9\nsolver.name = 'sa'",
    );
    lab.write("p.txt", crate::lab::EASY);
    lab.run("out").succeeded();
    assert_ne!(lab.rows("out/puzzles.csv")[3]["puzzle"], "p.txt:4");
    lab.edit("e.toml", "sample = 4", "sample = 7");
    assert!(lab.run("out").stderr.contains("4 of 7 trials are done"));
    lab.edit("e.toml", "sample = 7", "sample = 11");
    lab.run("out").refused(&["line 2", "only 10"]);
}

#[test]
fn folders_of_the_first_release_are_verified() {
    for folder in ["variants", "shards/1"] {
        let ran = crate::support::bench(
            &[
                "verify",
                &format!("tests/fixtures/format-1/{folder}"),
                "--all",
            ],
            "",
        );
        assert!(
            ran.status == 0 && !ran.stdout.contains("again: 0"),
            "{}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn a_new_revision_of_exact_resumes_only_where_it_gives_the_old_rows() {
    let lab =
        Lab::new("puzzles = 'p.txt'\ntrials = 1\nbudget.evaluations = 999\nsolver.name = 'exact'");
    for is_same in [true, false] {
        lab.run("out --fresh").succeeded();
        lab.edit("out/manifest.json", "\"revision\": 2", "\"revision\": 1");
        if is_same {
            assert!(lab.run("out").stderr.contains("Resuming"));
        } else {
            lab.write(
                "out/trials.csv",
                altered(&lab.read("out/trials.csv"), 2, "evaluations", |_| {
                    "77".into()
                }),
            );
            lab.run("out")
                .refused(&["the revision of exact has changed from 1 to 2"]);
        }
    }
}
