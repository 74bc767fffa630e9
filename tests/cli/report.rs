//! Reports and exports.

use std::fs;

use crate::lab::{EASY, Lab, Row};

/// A copy of a folder that format 1 stored. These must open for ever: never regenerate them.
fn stored(name: &str) -> Lab {
    let lab = Lab::new("");
    for entry in fs::read_dir(format!("tests/fixtures/format-1/{name}"))
        .unwrap()
        .map(Result::unwrap)
    {
        lab.write(
            &format!("out/{}", entry.file_name().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
    lab
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn stored_format_1_folders_open_whole() {
    for (name, figures) in [
        (
            "classic",
            &[
                "convergence",
                "ecdf-seconds",
                "critical-difference",
                "sweep-1",
                "heat-map-1",
                "samples-diversity",
                "failed-grid-1",
                "side-success",
            ][..],
        ),
        ("variants", &["ert", "times"]),
    ] {
        let lab = stored(name);
        lab.command("report @out").succeeded();
        let (trials, summary) = (
            lab.rows("out/trials.csv"),
            lab.rows("out/report/summary.csv"),
        );
        assert_eq!(
            summary.iter().map(|row| number(row, "trials")).sum::<f64>(),
            2.0 * trials.len() as f64
        );
        for row in &summary {
            let own = || {
                trials.iter().filter(|trial| {
                    trial["solver"] == row["solver"]
                        && ["all", &trial["puzzle"]].contains(&row["puzzle"].as_str())
                })
            };
            let solved = own().filter(|trial| trial["solved"] == "true").count() as f64;
            let spent: f64 = own().map(|trial| number(trial, "evaluations")).sum();
            assert_eq!(number(row, "solved"), solved);
            // The release stored a missing count as 1.
            match row["ert_evaluations"].as_str() {
                "" => assert!(own().all(|trial| trial["evaluations"] == "1")),
                _ => assert_eq!(number(row, "ert_evaluations"), spent / solved),
            }
        }
        for figure in figures {
            assert!(
                lab.read(&format!("out/report/{figure}.svg"))
                    .contains("<text")
            );
            assert!(
                fs::read(lab.path(&format!("out/report/{figure}.png")))
                    .unwrap()
                    .starts_with(b"\x89PNG")
            );
            assert!(!lab.rows(&format!("out/report/{figure}.csv")).is_empty());
        }
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let lab = stored("classic");
    lab.write("out/manifest.json", r#"{"format": 2, "anything": []}"#);
    lab.command("report @out").refused(&["format 2", "upgrade"]);
    lab.command("export @out --format ioh --out @ioh")
        .refused(&["format 2"]);
}

#[test]
fn one_failed_trial_and_then_none_still_make_a_report() {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 1\nsolver = [{ name = 'sa' }]",
    );
    lab.write("p.txt", &EASY[..82]);
    assert!(
        lab.command("run @e.toml --out @out")
            .succeeded()
            .contains("Nothing was solved")
    );
    assert!(
        lab.read("out/report/summary.csv")
            .contains("sa,all,1,0,0.0,0.0,0.97")
    );
    lab.tear("out/trials.csv");
    let ran = lab.command("report @out");
    assert!(ran.stderr.contains("holds 0 of") && ran.succeeded().contains("No trial has finished"));
    assert!(!lab.has("out/report/convergence.svg"));
}

#[test]
fn users_text_stays_text() {
    let lab = Lab::new(
        "title = '</title><script>'\ntrials = 2\npuzzles = 'p.csv'\nbudget.evaluations = 500\n\
         solver = [{ name = 'sa', label = '<b>&_%' }, { name = 'hgasa', label = '../x' }]",
    );
    lab.write(
        "p.csv",
        "id,puzzle\n=1+1,12....1.2......1\n../<b>x,.2..3......3..2.\n",
    );
    lab.command("run @e.toml --out @deep/out").succeeded();
    lab.command("export @deep/out --format ioh --out @deep/ioh")
        .succeeded();
    assert_eq!(fs::read_dir(lab.path("deep")).unwrap().count(), 2);
    assert!(lab.has("deep/ioh/2----x/IOHprofiler_f2_----b-x.json"));
    for path in fs::read_dir(lab.path("deep/out/report"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let forbidden = match path.extension().and_then(|extension| extension.to_str()) {
            Some("html" | "svg" | "md" | "tex") => &["<b>", "</title><script", "&_"][..],
            Some("csv") => &[",=1", "\n=1"],
            _ => continue,
        };
        let text = fs::read_to_string(&path).unwrap();
        assert!(!forbidden.iter().any(|raw| text.contains(raw)), "{path:?}");
    }
    assert!(
        lab.read("deep/out/report/index.html")
            .contains("&lt;b&gt;&amp;_%")
    );
}

#[test]
fn the_export_has_a_run_for_each_trial_from_evaluation_one() {
    let lab = stored("classic");
    lab.command("export @out --format ioh --out @ioh")
        .succeeded();
    let mut exported = Vec::new();
    for folder in fs::read_dir(lab.path("ioh"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        for index in fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file())
        {
            let json: serde_json::Value =
                serde_json::from_slice(&fs::read(index).unwrap()).unwrap();
            let data =
                fs::read_to_string(folder.join(json["scenarios"][0]["path"].as_str().unwrap()))
                    .unwrap();
            for run in data.split("evaluations raw_y\n").skip(1) {
                assert!(run.starts_with("1 "));
                exported.push(format!(
                    "{} {}",
                    json["algorithm"]["name"].as_str().unwrap(),
                    run.lines().last().unwrap()
                ));
            }
        }
    }
    let rows = lab.rows("out/trials.csv");
    // Where every run of a data set ends at evaluation 1, each has a second row.
    let last_evaluation = |row: &Row| {
        let mut alike = rows.iter().filter(|other| {
            ["solver", "puzzle"]
                .iter()
                .all(|&key| other[key] == row[key])
        });
        match alike.all(|other| other["evaluations"] == "1") {
            true => "2".to_owned(),
            false => row["evaluations"].clone(),
        }
    };
    let mut trials: Vec<_> = rows
        .iter()
        .map(|row| {
            format!(
                "{} {} {}",
                row["solver"],
                last_evaluation(row),
                row["best_fitness"]
            )
        })
        .collect();
    trials.sort();
    exported.sort();
    assert_eq!(exported, trials);
    lab.command("export @out --format ioh --out @ioh")
        .refused(&["not empty"]);
}

fn with_other_best(lines: &[&str]) -> String {
    let column = lines[0]
        .trim_end()
        .split(',')
        .position(|name| name == "best_fitness");
    let (last, others) = lines.split_last().unwrap();
    let mut fields: Vec<_> = last.trim_end().split(',').collect();
    fields[column.unwrap()] = "1";
    others.concat() + &fields.join(",") + "\n"
}

#[test]
fn the_export_takes_traces_in_any_order_and_refuses_a_damaged_one() {
    let lab = Lab::new(
        "trials = 3\ngenerate = { givens = 30, count = 2 }\nsolver = [{ name = 'sa' }]\nbudget.evaluations = 200",
    );
    lab.run("out").succeeded();
    let export = |out: &str| lab.command(&format!("export @out --format ioh --out @{out}"));
    let files = |out: &str| -> Vec<_> {
        let entries = walkdir::WalkDir::new(lab.path(out)).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        paths
            .filter_map(|path| fs::read_to_string(path).ok())
            .collect()
    };
    export("sorted").succeeded();
    assert_eq!(files("sorted").len(), 4);

    // As a run that is still going has them.
    let text = lab.read("out/traces.csv");
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    lines[1..].sort_by_key(|line| line.split(',').nth(2));
    lab.write("out/traces.csv", lines.concat());
    export("mixed").succeeded();
    assert_eq!(files("mixed"), files("sorted"));

    let without = |lost: usize| [&lines[..lost], &lines[lost + 1..]].concat().concat();
    let ending_in = |end: &str| format!("{}{end}\n", lines.concat().trim_end());
    let mut swapped = lines.clone();
    swapped.swap(2, 3);
    for (damaged, phrase) in [
        (without(1), "damaged"),
        (without(lines.len() - 1), "damaged"),
        (swapped.concat(), "damaged"),
        (ending_in("x"), "traces.csv, line"),
        (with_other_best(&lines), "damaged"),
    ] {
        lab.write("out/traces.csv", damaged);
        export("damaged").refused(&[phrase]);
        assert!(files("damaged").is_empty());
    }
}

#[test]
fn a_run_of_one_row_gets_a_second_and_a_broken_export_can_be_repeated() {
    let lab = Lab::new(
        "trials = 2\npuzzles = 'p.txt'\nsolver = [{ name = 'sa' }]\nbudget.evaluations = 9",
    );
    lab.write("p.txt", ".234341221434321");
    lab.run("out").succeeded();
    let (export, data) = (
        "export @out --format ioh --out @ioh",
        "ioh/1-sa/data_f1_p-txt-1/IOHprofiler_f1_DIM16.dat",
    );
    // What an export leaves if it is killed.
    lab.write("ioh/.sudoku-bench-unfinished", "1-sa");
    lab.write(data, "evaluations raw_y\n1");
    lab.command(export).succeeded();
    assert_eq!(lab.read(data), "evaluations raw_y\n1 0\n2 0\n".repeat(2));
    assert_eq!(fs::read_dir(lab.path("ioh")).unwrap().count(), 1);

    lab.write("ioh/.sudoku-bench-unfinished", "1-sa");
    lab.write("ioh/1-sa/mine.txt", "mine");
    lab.command(export).refused(&["not empty"]);
    assert_eq!(lab.read("ioh/1-sa/mine.txt"), "mine");
}

/// What a command printed, with its lines joined.
fn prose(text: String) -> String {
    text.replace('\n', " ")
}

#[test]
fn an_interrupted_run_is_compared_on_what_all_have_run() {
    let lab = Lab::new(
        "trials = 2\npuzzles = 'p.txt'\nbudget.evaluations = 200_000\n\
         solver = [{ name = 'sa', label = 'a' }, { name = 'sa', label = 'b' }]",
    );
    lab.write("p.txt", format!(".234341221434321\n{}", &EASY[..82]));
    lab.run("out").succeeded();
    let trials = lab.read("out/trials.csv");
    let kept = trials
        .lines()
        .filter(|line| !line.starts_with("a,p.txt:2,"));
    lab.write(
        "out/trials.csv",
        kept.map(|line| format!("{line}\n")).collect::<String>(),
    );
    let ran = lab.command("report @out");
    assert!(
        ran.stderr.contains("holds 6 of") && ran.stderr.contains("only the 4 that all"),
        "{}",
        ran.stderr
    );
    assert!(ran.succeeded().contains("a and b tie"));
}

#[test]
fn the_answer_gives_a_verdict_on_both_costs() {
    let lab = Lab::new(
        "trials = 5\npuzzles = 'p.txt'\nbudget.evaluations = 30_000\nlog.traces = false\n\
         solver = [{ name = 'sa', cooling = 1, temperature = [0.4, 5, 6, 7, 8, 9] }]",
    );
    lab.write("p.txt", &EASY[..6 * 82]);
    let printed = prose(lab.command("run @e.toml --out @out").succeeded());
    for words in [
        "wins on evaluations",
        "also wins on CPU time",
        "solved nothing",
    ] {
        assert!(printed.contains(words), "{words} in {printed}");
    }
    let page = lab.read("out/report/index.html");
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("out/manifest.json")).unwrap();
    assert!(page.contains(manifest["runs"][0]["date"].as_str().unwrap()));
}

#[cfg(unix)]
#[test]
fn an_outside_program_shows_its_start_cost_and_its_errors() {
    let lab = Lab::new(
        "trials = 2\npuzzles = 'p.txt'\nbudget.seconds = 10\n\
         solver = [{ name = 'sa' }, { name = 'broken', command = ['sh', '-c', 'echo oops >&2; exit 3'] }]",
    );
    lab.write("p.txt", ".234341221434321");
    let ran = lab.command("run @e.toml --out @out");
    assert!(ran.stderr.contains("2 by broken"), "{}", ran.stderr);
    assert!(
        ran.succeeded()
            .contains("Ranking by typical ERT in CPU time")
    );
    let [program, errors] =
        ["programs", "errors"].map(|name| lab.rows(&format!("out/report/{name}.csv")));
    assert!(program.len() == 1 && number(&program[0], "start_seconds") >= 0.0);
    assert!(
        errors.len() == 1 && errors[0]["errors"] == "2" && errors[0]["message"].contains("oops")
    );
}

#[test]
fn work_that_is_not_counted_wins_nothing() {
    let lab = Lab::new(
        "trials = 6\npuzzles = 'p.txt'\nbudget.evaluations = 100\nrank_by = 'evaluations'\nlog.traces = false\n\
         solver = [{ name = 'rpso-vector', propagate = true }, { name = 'sa' }]\n\
         claim = [{ statement = 's', order = ['rpso-vector', 'sa'], by = 'evaluations' }]",
    );
    let printed = prose(lab.command("run @e.toml --out @out").succeeded());
    assert!(
        printed.contains("leads on evaluations, but an evaluation is not the same work"),
        "{printed}"
    );
    assert_eq!(lab.rows("out/report/claims.csv")[0]["verdict"], "undecided");
}

#[test]
fn copies_damaged_traces_and_unlike_methods_do_not_mislead() {
    let lab = Lab::new(
        "trials = 1\npuzzles = 'p.txt'\nbudget.evaluations = 200_000\nsolver = [{ name = 'sa' }, { name = 'bp' }]",
    );
    lab.write("p.txt", EASY[..82].repeat(7));
    lab.run("out").succeeded();
    lab.write(
        "out/traces.csv",
        lab.read("out/traces.csv")
            .lines()
            .take(3)
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    );
    let ran = lab.command("report @out --puzzle p.txt:1");
    assert!(
        ran.stderr.contains("copies among the puzzles (6)")
            && ran.stderr.contains("damaged for 14 trials"),
        "{}",
        ran.stderr
    );
    assert!(ran.succeeded().contains("leads on CPU time, but"));
    assert!(!lab.has("out/report/convergence.svg"));
}
