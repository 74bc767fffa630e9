#!/usr/bin/env bash
# Recomputes a report's statistics with SciPy, and loads the IOH export in iohinspector.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
python=python3
if ! python3 -c 'import iohinspector, pandas, scipy' 2>/dev/null; then
    python3 -m venv "$root/target/venv"
    "$root/target/venv/bin/pip" install --quiet iohinspector pandas scipy
    python=$root/target/venv/bin/python
fi

# Few trials give exact tests and many give approximate ones; failures give ties.
for trials in 6 40; do
    cat >"$scratch/$trials.toml" <<TOML
trials = $trials
generate = { givens = 34, unique = true, count = 6 }
budget = { evaluations = 45_000 }
solver = [
    { name = "sa", temperature = [0.4, 0.6] },
    { name = "qsa", label = "<b>&_%, \"q\"" },
    { name = "hgasa", label = "../x" },
    { name = "cga-vector" },
]
TOML
    "$SUDOKU_BENCH" run "$scratch/$trials.toml" --out "$scratch/$trials" >/dev/null
    "$SUDOKU_BENCH" export "$scratch/$trials" --format ioh --out "$scratch/ioh-$trials"
    "$python" "$root/checks/recompute.py" "$scratch/$trials" "$scratch/ioh-$trials"
done
