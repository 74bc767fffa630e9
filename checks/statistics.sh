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

for count in 3 6; do
    cat >"$scratch/study-$count.toml" <<TOML
trials = 8
generate = [{ givens = 36, unique = true, count = $count }, { givens = 27, unique = true, count = $count }]
budget = { evaluations = 45_000 }
group_by = "givens"
baseline = "hgasa"
solver = [
    { name = "sa", temperature = [0.4, 0.6], cooling = [0.9, 1] },
    { name = "hgasa" },
    { name = "qsa" },
    { name = "cga-vector" },
]
published = [
    { solver = "hgasa", trials = 30, solved = 21, mean_evaluations = 15000, median_evaluations = 900, best_evaluations = 2000 },
    { solver = "cga-vector", trials = 100, solved = 12 },
]
claim = [
    { statement = "often", solver = "hgasa", at_least = 0.1 },
    { statement = "half of the time", solver = "hgasa", at_least = 0.5 },
    { statement = "at times", solver = "cga-vector", at_least = 0.1 },
]
TOML
    "$SUDOKU_BENCH" run "$scratch/study-$count.toml" --out "$scratch/study-$count" >/dev/null
    "$python" "$root/checks/recompute_studies.py" "$scratch/study-$count"
done

# Singles solve these puzzles at the first evaluation, so the export gives each run a second row.
cat >"$scratch/singles.toml" <<TOML
trials = 3
generate = { givens = 34, singles = true, count = 2 }
budget = { evaluations = 100 }
solver = [{ name = "sa", propagate = true }]
TOML
"$SUDOKU_BENCH" run "$scratch/singles.toml" --out "$scratch/singles" >/dev/null
"$SUDOKU_BENCH" export "$scratch/singles" --format ioh --out "$scratch/ioh-singles"
"$python" - "$scratch/ioh-singles" <<'PYTHON'
import sys

import iohinspector

manager = iohinspector.DataManager()
manager.add_folder(sys.argv[1])
data = manager.load(monotonic=True, include_meta_data=True)
found = iohinspector.metrics.aggregate_running_time(
    data, free_vars=["function_name"], f_min=0, f_max=50, scale_f_log=False, eval_max=100, return_as_pandas=True
)
assert list(found[found.raw_y == 0].ERT) == [1, 1], found
print("ok runs of one evaluation")
PYTHON
