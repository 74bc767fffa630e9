#!/usr/bin/env bash
# Tries the committed code as a stranger would: installed from git and from the package, each
# running `reproduce` in an empty folder, and extended from a separate crate.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# One build folder, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}

reproduces() {
    mkdir "$scratch/$1/empty"
    (cd "$scratch/$1/empty" && ../bin/sudoku-bench reproduce --trials 2 >/dev/null)
    test -s "$scratch/$1/empty/results/reproduce/report/convergence.png"
    echo "ok: installed from $1"
}

git clone --quiet "$root" "$scratch/sudoku-bench"
cargo install --quiet --locked --git "file://$scratch/sudoku-bench" --root "$scratch/git" sudoku-bench
reproduces git

cargo package --quiet --locked --no-verify --manifest-path "$scratch/sudoku-bench/Cargo.toml"
mkdir "$scratch/unpacked"
tar -xf "$CARGO_TARGET_DIR"/package/sudoku-bench-*.crate -C "$scratch/unpacked" --strip-components=1
cargo install --quiet --locked --path "$scratch/unpacked" --root "$scratch/package"
reproduces package

cd "$scratch"
cargo new --quiet my-bench && cd my-bench
cargo add --quiet sudoku-bench --path ../sudoku-bench
cp ../sudoku-bench/examples/late_acceptance.rs src/main.rs
cat >late.toml <<'TOML'
puzzles = "../sudoku-bench/experiments/puzzles/easy-34.txt"
budget.evaluations = 500_000
solver = [{ name = "late", history = [30, 100] }, { name = "sa" }]
TOML
cargo run --quiet --release -- run late.toml
grep -qF 'late[history=100]' results/late/report/convergence.svg
echo "ok: extended from a separate crate"
