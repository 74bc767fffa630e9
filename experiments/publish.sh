#!/usr/bin/env bash
# Runs experiments afresh, verifies them, and puts their summaries and key figures in results/published/.
#
#   experiments/publish.sh [NAME]...    (default: all)
#
# Run it on an idle machine: some of the experiments are limited and ranked by time.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${SUDOKU_BENCH:-} ]] || cargo build --release --locked
bench=${SUDOKU_BENCH:-target/release/sudoku-bench}

studies=(reproduce moraglio-2006 geem-2007 lewis-2007 pacurib-2009 sato-inoue-2010 maire-prissette-2012)
declare -A keep=(
    [reproduce]="claims published convergence times ecdf-evaluations fitness-distance failed-grid-1"
    [moraglio-2006]="claims"
    [geem-2007]="claims published"
    [lewis-2007]="claims published by-group"
    [pacurib-2009]="claims published"
    [sato-inoue-2010]="claims published"
    [maire-prissette-2012]="claims published"
    [readings]="claims readings ert"
    [tuned]="baseline ert"
    [hybrids]="baseline by-group groups ert-seconds"
    [ablation]="baseline effects stops ert"
    [variants]="by-group heat-map-puzzles-success"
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
    [[ ! -f experiments/studies/$name.toml ]] || command=(reproduce "$name")
    [[ $name != reproduce ]] || command=(reproduce)
    "$bench" "${command[@]}" --fresh >/dev/null
    "$bench" verify "results/$name"

    published=results/published/$name
    rm -rf "$published" && mkdir -p "$published"
    echo "cargo run --release -- ${command[*]}" >"$published/command.txt"
    cp "results/$name/manifest.json" "results/$name/report/summary.csv" "$published"
    for stem in ranking $stems; do
        stem=results/$name/report/$stem
        if [[ -f $stem.md ]]; then cp "$stem.md" "$published"; else cp "$stem".{svg,csv} "$published"; fi
    done
done

# The table of all the studies needs the trials of each.
folders=("${studies[@]/#/results/}")
if ls "${folders[@]/%//trials.csv}" >/dev/null 2>&1; then
    "$bench" claims --format markdown "${folders[@]}" >results/published/studies.md
fi
