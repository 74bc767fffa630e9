//! Races `sudoku-bench count --limit 2` against the `sudoku` crate: one thread, whole process.
//!
//! ```text
//! cargo run --release --manifest-path benches/peers/Cargo.toml --bin uniqueness -- FILE...
//! ```
//!
//! Each file has a 9×9 puzzle at the start of every line; other lines are skipped. Both programs
//! read the same copies of those, each under a random symmetry, since the order of cells in
//! published collections flatters some solvers.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

/// The input grows until the peer takes this long, which makes start-up negligible.
const SECONDS: f64 = 0.4;
/// The programs take turns this many times, and the median of each is reported.
const TURNS: usize = 7;

type Puzzle = [u8; 81];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [flag, file] if flag == "--peer" => answer_as_peer(file),
        [] => anyhow::bail!("name one or more files of 9x9 puzzles, one puzzle a line"),
        files => race_all(files),
    }
}

/// The peer's process: the least work that reads a file and prints what `count` prints.
fn answer_as_peer(file: &str) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, File::open(file)?);
    let (mut output, mut line) = (BufWriter::new(io::stdout().lock()), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        let cells = *line.first_chunk::<81>().context("a short line")?;
        let puzzle = sudoku::Sudoku::from_bytes(cells.map(|cell| cell.saturating_sub(b'0')));
        let count = puzzle.ok().context("a bad digit")?.solutions_count_up_to(2);
        output.write_all(["0\n", "1\n", "2+\n"][count].as_bytes())?;
        line.clear();
    }
    Ok(output.flush()?)
}

fn race_all(files: &[String]) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--target-dir", "target"]);
    let built = build.current_dir(&root).status()?;
    ensure!(built.success(), "sudoku-bench did not build");

    let folder = tempfile::tempdir()?;
    let input = folder.path().join("puzzles.txt");
    let mut ours = Command::new(root.join("target/release/sudoku-bench"));
    ours.args(["count", "--limit", "2", "--threads", "1"])
        .arg(&input);
    let mut peer = Command::new(std::env::current_exe()?);
    peer.arg("--peer").arg(&input);

    println!(
        "| Puzzles | Checks | sudoku-bench, per second | `sudoku` crate, per second | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|");
    for file in files {
        let puzzles = read(file).with_context(|| file.clone())?;
        write_copies(&input, &puzzles, 1)?;
        let copies = (SECONDS / time(&mut peer)?.0).ceil() as usize;
        write_copies(&input, &puzzles, copies)?;

        let mut seconds = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            let (ours, peer) = (time(&mut ours)?, time(&mut peer)?);
            ensure!(ours.1 == peer.1, "the programs disagree on {file}");
            seconds[0].push(ours.0);
            seconds[1].push(peer.0);
        }
        let checks = copies * puzzles.len();
        let [ours, peer] = seconds.map(|mut seconds| {
            seconds.sort_by(f64::total_cmp);
            checks as f64 / seconds[TURNS / 2]
        });
        let name = Path::new(file).file_stem().unwrap_or_default().display();
        println!(
            "| {name} | {checks} | {ours:.0} | {peer:.0} | {:.2} |",
            ours / peer
        );
    }
    Ok(())
}

/// The seconds that a command takes, and what it prints.
fn time(command: &mut Command) -> Result<(f64, Vec<u8>)> {
    let start = Instant::now();
    let output = command.output()?;
    let seconds = start.elapsed().as_secs_f64();
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}");
    Ok((seconds, output.stdout))
}

fn read(file: &str) -> Result<Vec<Puzzle>> {
    let text = fs::read(file)?;
    let starts = text
        .split(|&byte| byte == b'\n')
        .filter_map(|line| line.first_chunk::<81>());
    let puzzles: Vec<Puzzle> = starts
        .filter(|cells| {
            cells
                .iter()
                .all(|&cell| cell == b'.' || cell.is_ascii_digit())
        })
        .map(|cells| cells.map(|cell| cell.saturating_sub(b'0')))
        .collect();
    ensure!(!puzzles.is_empty(), "no line begins with a 9x9 puzzle");
    Ok(puzzles)
}

fn write_copies(path: &Path, puzzles: &[Puzzle], copies: usize) -> io::Result<()> {
    let (mut rng, mut text) = (Rng::with_seed(1), Vec::new());
    for puzzle in puzzles.iter().cycle().take(copies * puzzles.len()) {
        text.extend(disguised(puzzle, &mut rng));
        text.push(b'\n');
    }
    fs::write(path, text)
}

/// The puzzle as text, with its digits, bands, rows, stacks and columns shuffled, and perhaps
/// transposed.
fn disguised(puzzle: &Puzzle, rng: &mut Rng) -> [u8; 81] {
    let mut lines = || {
        let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        bands.iter_mut().for_each(|band| rng.shuffle(band));
        rng.shuffle(&mut bands);
        bands.concat()
    };
    let (rows, columns) = (lines(), lines());
    let (down, across) = if rng.bool() { (9, 1) } else { (1, 9) };
    let mut symbols = *b".123456789";
    rng.shuffle(&mut symbols[1..]);
    std::array::from_fn(|cell| {
        let digit = puzzle[down * rows[cell / 9] + across * columns[cell % 9]];
        symbols[usize::from(digit)]
    })
}
