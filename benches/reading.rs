//! The share of `count` that goes on reading easy puzzles.
//!
//! ```text
//! cargo bench --bench reading [-- EASY_PUZZLES]
//! ```
//!
//! It writes the puzzles (by default the ten in `experiments/puzzles`) many times over in each
//! form, and times reading alone beside `count --threads 1`.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use sudoku_bench::budget::Meter;
use sudoku_bench::exact;
use sudoku_bench::formats::{Input, ReadOptions, for_each_record, load};

const PUZZLES: usize = 200_000;
const ROUNDS: usize = 9;

fn main() -> anyhow::Result<()> {
    let file = std::env::args()
        .skip(1)
        .find(|file| !file.starts_with("--"));
    let file = file.unwrap_or("experiments/puzzles/easy-34.txt".into());
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    for named in load(&[Input::Path(file.into())], &ReadOptions::default())? {
        let solution = exact::smallest(&named.puzzle, &mut Meter::unlimited())?;
        let solution = solution.context("a puzzle has no solution")?.to_string();
        let line = named.puzzle.givens().to_string().replace('/', "");
        rows.push(format!(
            "{},{}\n",
            line.replace('.', "0"),
            solution.replace('/', "")
        ));
        lines.push(line + "\n");
    }
    let repeated = |lines: &[String]| {
        lines
            .iter()
            .cycle()
            .take(PUZZLES)
            .cloned()
            .collect::<String>()
    };
    println!("form        reading (ns)  count (ns)  share");
    compare("one a line", &repeated(&lines))?;
    compare("CSV", &format!("quizzes,solutions\n{}", repeated(&rows)))
}

fn compare(form: &str, text: &str) -> anyhow::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, text)?;
    let (mut reading, mut counting) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        let (start, mut read) = (Instant::now(), 0);
        let inputs = [Input::Path(file.path().into())];
        for_each_record(&inputs, &ReadOptions::default(), |record| {
            read += usize::from(black_box(record).is_ok());
        })?;
        reading = reading.min(start.elapsed().as_secs_f64());

        let start = Instant::now();
        let mut count = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
        count.args(["count", "--threads", "1"]).arg(file.path());
        let status = count.stdout(Stdio::null()).status()?;
        counting = counting.min(start.elapsed().as_secs_f64());
        ensure!(
            status.success() && read == PUZZLES,
            "not every puzzle was read"
        );
    }
    let [reading, counting] = [reading, counting].map(|seconds| seconds * 1e9 / PUZZLES as f64);
    let share = reading / counting;
    println!("{form:<10}  {reading:>12.1}  {counting:>10.1}  {share:.3}");
    Ok(())
}
