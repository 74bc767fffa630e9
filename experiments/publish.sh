#!/usr/bin/env bash
# Runs experiments afresh and puts their summaries and key figures in results/published/.
#
#   experiments/publish.sh [NAME]...    (default: all)
#
# Run it on an idle machine: some of the experiments are limited and ranked by time.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked

declare -A keep=(
    [reproduce]="paper paper-costs claims convergence times ecdf-evaluations"
    [readings]="claims readings ert"
    [hgasa-walk]="leader sweep-1-ert"
    [temperature]="sweep-1 sweep-1-ert heat-map-1"
    [propagation]="sweep-1 ert"
    [backtracking]="givens-side-9-time times"
    [hard-9x9]="ecdf-seconds critical-difference"
    [transition]="givens-side-25-success givens-side-25-time"
    [growth]="side-success side-time"
)
(($#)) || set -- "${!keep[@]}"
for name; do
    stems=${keep[$name]:?is not a published experiment}
    command=(run "experiments/$name.toml")
    [[ $name != reproduce ]] || command=(reproduce)
    target/release/sudoku-bench "${command[@]}" --fresh >/dev/null

    published=results/published/$name
    rm -rf "$published" && mkdir -p "$published"
    echo "cargo run --release -- ${command[*]}" >"$published/command.txt"
    cp "results/$name/manifest.json" "results/$name/report/summary.csv" "$published"
    for stem in ranking $stems; do
        stem=results/$name/report/$stem
        if [[ -f $stem.md ]]; then cp "$stem.md" "$published"; else cp "$stem".{svg,csv} "$published"; fi
    done
done
