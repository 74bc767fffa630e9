#!/usr/bin/env bash
# Makes six kinds of report, and drives their pages in headless Chromium. Give a folder to keep
# screenshots in it.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
command -v chromium >/dev/null || need_packages chromium
python=${PYTHON:-$root/target/venv/bin/python}
if ! "$python" -c 'import playwright' 2>/dev/null; then
    python3 -m venv "$root/target/venv"
    "$python" -m pip install --quiet playwright
fi

# Runs the experiment on standard input into a folder of this name.
run() {
    cat >"$scratch/$1.toml"
    "$SUDOKU_BENCH" run "$scratch/$1.toml" --out "$scratch/$1" "${@:2}" >/dev/null 2>&1
}

"$SUDOKU_BENCH" reproduce --trials "${TRIALS:-20}" --out "$scratch/reproduction" >/dev/null
run sweep <<'TOML'
trials = 3
generate = { givens = 38, unique = true, count = 5 }
budget.evaluations = 40_000
[[solver]]
name = "sa"
temperature = [0.2, 0.3, 0.4, 0.5, 0.6, 0.8]
cooling = [0.5, 0.8, 0.9, 0.95, 0.99, 1]
TOML
run kinds <<'TOML'
title = "</title><script>console.error(1)</script>"
trials = 2
group_by = "kind"
baseline = "sa"
generate = [
    { givens = 40, count = 2 }, { kind = "diagonal", count = 2 }, { kind = "jigsaw", count = 2 }, { kind = "hyper", count = 2 },
    { kind = "killer", count = 2 }, { kind = "calcudoku", count = 2 }, { kind = "takuzu", count = 2 },
]
budget.evaluations = 20_000
solver = [
    { name = "sa" }, { name = "sqa" }, { name = "qsa" }, { name = "cga" }, { name = "hgasa" }, { name = "rpso" },
    { name = "sa", temperature = 0.6, label = "</script><img src=x onerror=console.error(2)>&amp;\"'" },
]
TOML
cat >"$scratch/interrupted.toml" <<'TOML'
trials = 10_000
generate = { givens = 40, count = 6 }
budget.evaluations = 30_000
solver = [{ name = "sa" }, { name = "hgasa" }, { name = "qsa" }]
TOML
timeout --signal=INT 1 "$SUDOKU_BENCH" run "$scratch/interrupted.toml" --out "$scratch/interrupted" 2>/dev/null || true
"$SUDOKU_BENCH" report "$scratch/interrupted" >/dev/null 2>&1
run unsolved <<'TOML'
trials = 3
generate = { givens = 28, unique = true, count = 5 }
budget.evaluations = 300
solver = [{ name = "sa" }, { name = "cga" }]
TOML
run errors <<'TOML'
trials = 2
generate = { givens = 40, count = 2 }
budget.seconds = 5
solver = [{ name = "broken", command = ["sh", "-c", "echo '<b>oops</b>' >&2; exit 3"] }]
TOML
"$python" "$root/checks/report.py" "${1:-$scratch}" "$scratch"/{reproduction,sweep,kinds,interrupted,unsolved,errors}
