//! Golden rows, which pin what each revision of a solver does for a seed.
//!
//! `golden/NAME.txt` has rows of `REVISION PUZZLES HASH KEY=VALUE...`. Each setting listed there
//! is also put through the conformance tests, so list those that reach code which the defaults
//! do not. `PUZZLES` is `classic`, `large` or `variants`.
//! Write `?` for a new row's hash, and the failing test shows the row to put in its place.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::{Configured, Method, Registry};
use crate::budget::Budget;
use crate::puzzle::{BoxShape, Puzzle};
use crate::search::testing::{EASY, pattern_puzzle, variants};
use crate::search::{Logging, Outcome};

pub(super) const EVALUATIONS: u64 = 3_000;
pub(super) const BUDGET: Budget = Budget::UNLIMITED.with_evaluations(EVALUATIONS);

struct GoldenRow {
    revision: u32,
    puzzles: String,
    hash: String,
    settings: Vec<String>,
}

impl GoldenRow {
    fn solver(&self, name: &str) -> Configured {
        let pairs = self.settings.iter().map(|setting| setting.split_once('='));
        let pairs: Vec<_> = pairs.map(|pair| pair.expect("KEY=VALUE")).collect();
        Registry::standard().configure(name, &pairs).unwrap()
    }
}

/// Refuses a second hash for what one row has pinned, which would let either behaviour pass.
fn parse(text: &str) -> Result<Vec<GoldenRow>, String> {
    let (mut rows, mut pinned) = (Vec::new(), BTreeSet::new());
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().map(str::to_owned).collect();
        let [revision, puzzles, hash, settings @ ..] = &words[..] else {
            return Err(format!(
                "{line:?} is not REVISION PUZZLES HASH KEY=VALUE..."
            ));
        };
        let revision = revision
            .parse()
            .map_err(|_| format!("{line:?} has no revision"))?;
        if !pinned.insert((
            revision,
            puzzles.clone(),
            BTreeSet::from_iter(settings.to_vec()),
        )) {
            return Err(format!("{line:?} is a second hash; raise the revision"));
        }
        rows.push(GoldenRow {
            revision,
            puzzles: puzzles.clone(),
            hash: hash.clone(),
            settings: settings.to_vec(),
        });
    }
    Ok(rows)
}

/// The rows of a solver's present revision. Its defaults always have one, listed or not.
fn rows_of(method: &Method) -> Vec<GoldenRow> {
    let (name, revision) = (method.name(), method.revision());
    let path = format!(
        "{}/src/solvers/golden/{name}.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let mut rows = parse(&text).unwrap_or_else(|fault| panic!("golden/{name}.txt: {fault}"));
    assert!(
        rows.iter().all(|row| row.revision <= revision),
        "{name}'s revision has gone down"
    );
    rows.retain(|row| row.revision == revision);
    if !rows.iter().any(|row| row.settings.is_empty()) {
        rows.extend(parse(&format!("{revision} classic ?")).unwrap());
    }
    rows
}

/// Every registered solver, with its defaults and with each setting of its golden rows.
pub(super) fn solvers() -> Vec<Configured> {
    let mut solvers = Vec::new();
    for method in Registry::standard().methods() {
        let mut seen = BTreeSet::new();
        let rows = rows_of(method).into_iter();
        let rows = rows.filter(|row| seen.insert(row.settings.clone()));
        solvers.extend(rows.map(|row| row.solver(method.name())));
    }
    solvers
}

/// Everything in an outcome that does not depend on the clock.
pub(super) fn trajectory(outcome: &Outcome) -> String {
    let trace: Vec<_> = outcome
        .trace
        .iter()
        .map(|point| (point.evaluations, point.iterations, point.best_fitness))
        .collect();
    format!(
        "{:?} {} {} {} {trace:?}",
        outcome.stop, outcome.grid, outcome.evaluations, outcome.iterations
    )
}

fn puzzles(name: &str) -> Vec<Puzzle> {
    match name {
        "classic" => vec![
            Puzzle::Sudoku(EASY.parse().unwrap()),
            pattern_puzzle(BoxShape::CLASSIC, 30, 1).into(),
            pattern_puzzle("3x4".parse().unwrap(), 45, 1).into(),
        ],
        "large" => Vec::from(
            [("4x4", 35), ("5x5", 20), ("5x5", 47), ("1x20", 58)]
                .map(|(shape, percent)| pattern_puzzle(shape.parse().unwrap(), percent, 1).into()),
        ),
        "variants" => variants(),
        _ => panic!("no puzzles are called {name:?}"),
    }
}

fn hash(solver: &Configured, mut puzzles: Vec<Puzzle>) -> String {
    if !solver.counts_evaluations() {
        // No budget would stop it on the harder ones.
        puzzles.truncate(1);
    }
    let mut hash = Sha256::new();
    for puzzle in &puzzles {
        hash.update(trajectory(&solver.run(puzzle, 1, BUDGET, Logging::TRACES)));
    }
    format!("{:x}", hash.finalize())[..16].to_owned()
}

/// A failure here means that stored results can no longer be repeated. If that is intended,
/// raise the solver's revision and add rows for the new one.
#[test]
fn trajectories_match_their_revisions() {
    let mut changed = Vec::new();
    for method in Registry::standard().methods() {
        let name = method.name();
        for row in rows_of(method) {
            let hash = hash(&row.solver(name), puzzles(&row.puzzles));
            if hash != row.hash {
                let (revision, settings) = (row.revision, row.settings.join(" "));
                let line = format!(
                    "golden/{name}.txt: {revision} {} {hash} {settings}",
                    row.puzzles
                );
                changed.push(line.trim_end().to_owned());
            }
        }
    }
    assert!(
        changed.is_empty(),
        "these rows differ:\n{}",
        changed.join("\n")
    );
}

#[test]
fn a_second_hash_for_one_revision_is_refused() {
    let with = |row: &str| parse(&format!("1 classic aaaa x=1 y=2\n{row}")).is_ok();
    assert!(with("2 classic bbbb x=1 y=2") && with("1 classic bbbb x=2 y=2"));
    assert!(!with("1 classic bbbb x=1 y=2") && !with("1 classic bbbb y=2 x=1"));
}
