//! What the bench itself costs, measured on the real program: scaling over threads, overhead on
//! each trial, memory for a million trials, and how the report's time grows.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use support::{seconds, side_by_side};

const PUZZLES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/experiments/puzzles/easy-34.txt"
);

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    // At this temperature nothing is solved, so every trial takes its whole budget.
    let steady = Batch::new(scratch.path(), "steady", 1000, 80_000, 0.8);
    let mut overheads = Vec::new();
    let mut on_one_thread = || {
        let wall = steady.run(&["--threads", "1", "--no-report"]).seconds;
        overheads.push((
            wall / steady.seconds_in_trials() - 1.0,
            steady.seconds_in_trials() / 10_000.0,
        ));
        wall
    };
    let [one, two] = side_by_side(
        3,
        [&mut on_one_thread, &mut || {
            steady.run(&["--threads", "2", "--no-report"]).seconds
        }],
    );
    overheads.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (overhead, trial) = overheads[overheads.len() / 2];
    println!(
        "two threads: {:.2} times the trials a second of one",
        one / two
    );
    println!(
        "overhead, traces on: {:.1}% on trials of {:.2} ms",
        100.0 * overhead,
        trial * 1e3
    );

    let [small, large] = [("small", 10_000), ("large", 100_000)]
        .map(|(name, trials)| Batch::new(scratch.path(), name, trials, 100, 0.4));
    small.run(&["--no-report"]);
    let Usage { seconds, megabytes } = large.run(&[]);
    let memory = megabytes.map_or("memory is measured on Linux only".to_owned(), |peak| {
        format!("{peak:.0} MB at most")
    });
    println!("a million short trials, traces and report included: {seconds:.0} s, {memory}");
    let [fewer, more] = side_by_side(1, [&mut || small.report(), &mut || large.report()]);
    println!(
        "report: {fewer:.1} s for 100,000 trials, {more:.1} s for 1,000,000: {:.1} times as long",
        more / fewer
    );

    let huge = Batch::new(scratch.path(), "huge", 10_000_001, 100, 0.4);
    let refusal = measure(
        program().arg("run").arg(&huge.file).stderr(Stdio::null()),
        2,
    );
    println!(
        "a plan of 100,000,010 trials: refused in {:.3} s",
        refusal.seconds
    );
}

/// An experiment with `sa` on ten puzzles.
struct Batch {
    file: PathBuf,
    out: PathBuf,
}

impl Batch {
    fn new(scratch: &Path, name: &str, trials: u32, evaluations: u32, temperature: f64) -> Self {
        let file = scratch.join(format!("{name}.toml"));
        let solver = format!("{{ name = 'sa', cooling = 1, temperature = {temperature} }}");
        let text = format!(
            "trials = {trials}\npuzzles = {PUZZLES:?}\nbudget.evaluations = {evaluations}\nsolver = [{solver}]"
        );
        fs::write(&file, text).expect("the temporary folder is writable");
        Self {
            file,
            out: scratch.join(name),
        }
    }

    fn run(&self, flags: &[&str]) -> Usage {
        measure(
            program()
                .arg("run")
                .arg(&self.file)
                .arg("--fresh")
                .arg("--out")
                .arg(&self.out)
                .args(flags),
            0,
        )
    }

    fn report(&self) -> f64 {
        measure(program().arg("report").arg(&self.out), 0).seconds
    }

    fn seconds_in_trials(&self) -> f64 {
        #[derive(serde::Deserialize)]
        struct Row {
            seconds: f64,
        }
        let rows =
            csv::Reader::from_path(self.out.join("trials.csv")).expect("the run stored its trials");
        rows.into_deserialize::<Row>()
            .map(|row| row.expect("a whole row").seconds)
            .sum()
    }
}

struct Usage {
    seconds: f64,
    megabytes: Option<f64>,
}

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn measure(command: &mut Command, status: i32) -> Usage {
    let mut child = command.spawn().expect("the program starts");
    let path = format!("/proc/{}/status", child.id());
    let peak = || {
        let status = fs::read_to_string(&path).ok()?;
        let kibibytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?
            .trim()
            .strip_suffix(" kB")?;
        Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
    };
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            std::iter::from_fn(peak)
                .inspect(|_| std::thread::sleep(Duration::from_millis(20)))
                .last()
        });
        let seconds = seconds(|| {
            assert_eq!(
                child.wait().expect("it was started").code(),
                Some(status),
                "{command:?}"
            )
        });
        Usage {
            seconds,
            megabytes: watcher.join().expect("the watcher does not panic"),
        }
    })
}
