#!/usr/bin/env bash
# Replays trials of every stochastic solver and every kind of puzzle, and drives the pages in
# headless Chromium. Give a folder to keep screenshots in it.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
command -v chromium >/dev/null || need_packages chromium
python=$root/target/venv/bin/python
if ! "$python" -c 'import playwright' 2>/dev/null; then
    python3 -m venv "$root/target/venv"
    "$python" -m pip install --quiet playwright
fi

cat >"$scratch/hostile.csv" <<'CSV'
id,puzzle
<img src=x onerror=console.error(1)>,1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..
CSV
cat >"$scratch/solvers.toml" <<'TOML'
trials = 1
puzzles = "hostile.csv"
budget = { evaluations = 30_000 }
[[solver]]
name = "sa"
label = "</script></title><script>console.error(2)</script>&amp;\"'"
TOML
for name in $("$SUDOKU_BENCH" solvers | grep -oE '^[a-z-]+' | grep -vxE 'sa|auto|exact|backtrack|sat|ilp'); do
    printf '[[solver]]\nname = "%s"\n' "$name" >>"$scratch/solvers.toml"
done
echo 'sudoku 9 antiknight; thermo: r1c1 r1c2 r2c3; arrow: r5c5 r5c6 r6c7; black: r8c2 r8c3; white: r3c7 r3c8' >"$scratch/rules.txt"
cat >"$scratch/kinds.toml" <<'TOML'
trials = 1
puzzles = "rules.txt"
generate = [
    { kind = "diagonal", count = 1 }, { kind = "jigsaw", count = 1 }, { kind = "hyper", count = 1 },
    { kind = "killer", count = 1 }, { kind = "calcudoku", count = 1 }, { kind = "takuzu", count = 1 },
    { box = "5x5", percent = 30, count = 1 },
]
budget = { evaluations = 20_000 }
solver = [{ name = "sa" }]
TOML
cat >"$scratch/singles.toml" <<'TOML'
trials = 1
generate = { givens = 50, unique = true, singles = true, count = 1 }
budget = { evaluations = 20_000 }
solver = [{ name = "sa", propagate = true }]
TOML
for name in solvers kinds singles; do
    "$SUDOKU_BENCH" run "$scratch/$name.toml" --no-report --out "$scratch/$name"
done
"$python" "$root/checks/replay.py" "${1:-$scratch}" "$scratch/solvers" "$scratch/kinds" "$scratch/singles"
