//! Nothing stored is lost or believed without cause, and nothing of the user's is touched.

use std::fs;

use serde_json::{Value, json};

use crate::lab::{EASY, Lab};

const EXPERIMENT: &str = "trials = 2
puzzles = ['p.txt']
budget.evaluations = 30_000
log.sample_every = 10_000
solver = [{ name = 'sa' }, { name = 'qsa' }]
";
const LOGS: [&str; 3] = ["out/trials.csv", "out/traces.csv", "out/samples.csv"];

fn with_run(experiment: &str) -> Lab {
    let lab = Lab::new(experiment);
    lab.run("out").succeeded();
    lab
}

fn edit_manifest(lab: &Lab, folder: &str, edit: impl FnOnce(&mut Value)) {
    let path = format!("{folder}/manifest.json");
    let mut manifest = serde_json::from_str(&lab.read(&path)).unwrap();
    edit(&mut manifest);
    lab.write(&path, manifest.to_string());
}

#[test]
fn files_saved_in_any_way_keep_every_row() {
    let ways: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.trim_end().to_owned(),
        |text| text.trim_end().replace('\n', "\r"),
        |text| {
            text.lines()
                .map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n")
                .collect()
        },
    ];
    let lab = with_run(EXPERIMENT);
    let before = LOGS.map(|log| lab.read(log));
    for save in ways {
        for file in LOGS.into_iter().chain(["out/puzzles.csv"]) {
            lab.write(file, save(&lab.read(file)));
        }
        assert!(lab.run("out").stderr.contains("12 of 12 trials are done"));
        assert_eq!(LOGS.map(|log| lab.read(log)), before);
    }
}

#[test]
fn a_file_that_cannot_be_read_whole_is_left_as_it_is() {
    type Damage = fn(&str) -> String;
    let damages: [(Damage, &str); 3] = [
        (|text| text.replace(',', ";"), "the header must be"),
        (
            |text| text.trim_end().replacen("\nqsa", "\n\"qsa", 1),
            "fields",
        ),
        (|text| text.replace('\n', ",mine\n"), "column \"mine\""),
    ];
    let lab = with_run(EXPERIMENT);
    let sound = lab.read("out/traces.csv");
    for (damage, phrase) in damages {
        lab.write("out/traces.csv", damage(&sound));
        lab.run("out").refused(&["traces.csv", phrase]);
        assert_eq!(lab.read("out/traces.csv"), damage(&sound));
    }
}

#[test]
fn a_folder_from_before_a_column_or_a_parameter_resumes() {
    let lab = with_run(EXPERIMENT);
    let samples = lab.read("out/samples.csv");
    let older: String = samples
        .lines()
        .map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n")
        .collect();
    lab.write("out/samples.csv", older);
    edit_manifest(&lab, "out", |manifest| {
        manifest["experiment"]["solvers"][0]["parameters"]
            .as_object_mut()
            .unwrap()
            .remove("patience")
            .unwrap();
    });
    lab.edit("e.toml", "'sa' }", "'sa', patience = 3 }");
    lab.run("out")
        .refused(&["patience of sa has changed from unset to 3"]);
    lab.write("e.toml", EXPERIMENT.replace("trials = 2", "trials = 3"));
    assert!(lab.run("out").stderr.contains("12 of 18 trials are done"));
    let controls: Vec<_> = lab
        .rows("out/samples.csv")
        .iter()
        .map(|row| (row["replicate"] == "3", !row["control"].is_empty()))
        .collect();
    assert!(controls.contains(&(true, true)) && !controls.contains(&(false, true)));
}

#[test]
fn folders_of_the_first_release_report_resume_and_merge() {
    let fixture = "tests/fixtures/format-1/shards";
    let lab = Lab::new(&fs::read_to_string(format!("{fixture}/e.toml")).unwrap());
    for shard in ["1", "2"] {
        for file in fs::read_dir(format!("{fixture}/{shard}"))
            .unwrap()
            .map(Result::unwrap)
        {
            lab.write(
                &format!("{shard}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    let stored = [lab.rows("1/trials.csv"), lab.rows("2/trials.csv")].concat();
    lab.command("merge @1 @2 --out @old").succeeded();
    assert_eq!(lab.rows("old/trials.csv").len(), stored.len());

    lab.edit("e.toml", "trials = 2", "trials = 3");
    assert!(lab.run("1 --shard 1/2").stderr.contains("Resuming"));
    assert!(lab.run("2 --shard 2/2").stderr.contains("Resuming"));
    lab.command("merge @1 @2 --out @old --no-report")
        .succeeded();
    lab.run("plain").succeeded();
    assert_eq!(lab.timeless("old"), lab.timeless("plain"));
    let merged = lab.rows("old/trials.csv");
    assert!(stored.iter().all(|old| {
        merged
            .iter()
            .any(|new| old.iter().all(|(column, value)| new[column] == *value))
    }));
}

#[test]
fn a_success_is_believed_only_with_a_grid_that_solves_the_puzzle() {
    let lab = with_run(EXPERIMENT);
    let rows = lab.rows("out/trials.csv");
    let (line, solved) = (2..)
        .zip(&rows)
        .find(|(_, row)| row["solved"] == "true")
        .unwrap();
    lab.edit(
        "out/trials.csv",
        &solved["grid"],
        &["111111111"; 9].join("/"),
    );
    for command in ["report @out", "run @e.toml --out @out"] {
        lab.command(command)
            .refused(&[&format!("trials.csv, line {line}"), "does not solve"]);
    }
}

#[test]
fn a_users_file_survives_any_number_of_fresh_runs() {
    let lab = with_run(&EXPERIMENT.replace("log.sample_every = 10_000", ""));
    lab.write("out/samples.csv", "mine");
    lab.write("e.toml", EXPERIMENT);
    let trials = lab.read("out/trials.csv");
    for _ in 0..2 {
        lab.run("out --fresh")
            .refused(&["samples.csv is there already"]);
    }
    lab.write("out/report/summary.csv", "mine");
    for _ in 0..2 {
        lab.command("report @out")
            .refused(&["summary.csv is there already"]);
    }
    assert_eq!(
        [
            lab.read("out/samples.csv"),
            lab.read("out/report/summary.csv")
        ],
        ["mine"; 2]
    );
    assert_eq!(lab.read("out/trials.csv"), trials);

    lab.write("other/trials.csv", "mine");
    lab.run("other").refused(&["trials.csv is there already"]);
    assert_eq!(fs::read_dir(lab.path("other")).unwrap().count(), 1);
}

#[test]
fn a_fresh_run_that_was_interrupted_blocks_nothing() {
    // The files go in this order.
    let files = ["trials", "traces", "solvers", "puzzles", "samples"];
    for removed in 1..=files.len() {
        let lab = with_run(EXPERIMENT);
        for file in &files[..removed] {
            fs::remove_file(lab.path(&format!("out/{file}.csv"))).unwrap();
        }
        lab.write("out/manifest.json.sudoku-bench-draft", "{");
        lab.edit("e.toml", "'qsa'", "'sqa'");
        lab.run(["out", "out --fresh"][removed % 2]).succeeded();
        assert_eq!(lab.rows("out/trials.csv").len(), 12);
    }
}

#[test]
fn a_merge_never_keeps_rows_of_another_run() {
    let lab = with_run(EXPERIMENT);
    lab.run("1 --shard 1/2").succeeded();
    lab.run("2 --shard 2/2").succeeded();
    lab.command("merge @1 @2 --out @out")
        .refused(&["holds other results", "--fresh"]);
    lab.command("merge @1 @2 --out @1 --fresh")
        .refused(&["one of the folders"]);
    lab.command("merge @1 @2 --out @out --fresh --no-report")
        .succeeded();
    let merged = lab.rows("out/trials.csv");
    assert!(
        lab.rows("1/trials.csv")
            .iter()
            .all(|row| merged.contains(row))
    );
}

#[test]
fn each_run_that_adds_trials_is_dated() {
    let lab = with_run(EXPERIMENT);
    lab.run("out").succeeded();
    edit_manifest(&lab, "out", |manifest| {
        manifest["runs"][0]["date"] = json!("2001-01-01T00:00:00Z")
    });
    lab.edit("e.toml", "trials = 2", "trials = 3");
    lab.run("out").succeeded();
    edit_manifest(&lab, "out", |manifest| {
        let [first, second] = &manifest["runs"].as_array().unwrap()[..] else {
            panic!("{manifest}")
        };
        assert_eq!(first["date"], "2001-01-01T00:00:00Z");
        assert!(second["date"].as_str().unwrap() > "2025" && second.get("commit").is_some());
    });
}

#[test]
fn a_puzzles_other_columns_are_kept_as_text() {
    let lab = Lab::new(EXPERIMENT);
    lab.write(
        "p.txt",
        format!(
            "id,puzzle,class,givens\na,{},=1+1,many\nb,{},,-3\n",
            &EASY[..81],
            &EASY[82..163]
        ),
    );
    lab.run("out").succeeded();
    let rows = lab.rows("out/puzzles.csv");
    let columns: Vec<_> = rows
        .iter()
        .map(|row| ["class", "file_givens", "givens"].map(|column| row[column].as_str()))
        .collect();
    assert_eq!(columns, [["'=1+1", "many", "34"], ["", "-3", "34"]]);
}

#[test]
fn evaluations_rank_only_settings_that_propagate_alike() {
    for (second, cost) in [("false", "seconds"), ("true", "evaluations")] {
        let lab = Lab::new(
            &EXPERIMENT
                .replace("'sa' }", "'rpso-vector', propagate = true }")
                .replace("'qsa' }", &format!("'sa', propagate = {second} }}")),
        );
        lab.run("out").succeeded();
        edit_manifest(&lab, "out", |manifest| {
            assert_eq!(manifest["experiment"]["rank_by"], cost)
        });
    }
}

#[test]
fn a_puzzle_with_nothing_to_solve_gets_a_warning() {
    let lab = Lab::new(EXPERIMENT);
    lab.write("p.txt", "1234341221434321\n");
    assert!(lab.run("out").stderr.contains("nothing to solve in p.txt"));
}
