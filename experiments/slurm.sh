#!/usr/bin/env bash
# Runs an experiment as a Slurm job array, and merges it in a job that waits for the array.
#
#   experiments/slurm.sh FILE.toml SHARDS OUT [sbatch option]...
#   experiments/slurm.sh big.toml 50 results/big --cpus-per-task=8 --time=2:00:00
#
# SUDOKU_BENCH names the program if it is not on the PATH. If some tasks fail or run out of
# time, give the same command again: each shard resumes where it stopped.
set -euo pipefail
bench=${SUDOKU_BENCH:-sudoku-bench}

# Slurm runs a copy of this script, with the job's role as its first argument.
case ${1:-} in
--as-task)
    # The first variable is set only with --cpus-per-task; --exclusive sets only the second.
    threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
    exec "$bench" run --shard "$SLURM_ARRAY_TASK_ID/$3" --threads "$threads" \
        --out "$4/shards/$SLURM_ARRAY_TASK_ID" "$2"
    ;;
--as-merge)
    folders=()
    for ((shard = 1; shard <= $3; shard++)); do folders+=("$4/shards/$shard"); done
    exec "$bench" merge --out "$4" "${folders[@]}"
    ;;
esac

if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FILE.toml SHARDS OUT [sbatch option]..." >&2
    exit 2
fi
absolute() { [[ $1 == /* ]] && printf '%s' "$1" || printf '%s/%s' "$PWD" "$1"; }
file=$(absolute "$1") shards=$2 out=$(absolute "$3")
shift 3

# The merge is one job that waits for the array alone. sbatch takes any unambiguous prefix.
merge_options=() skip=
for option; do
    if [[ -n $skip ]]; then
        skip=
        continue
    fi
    case $option in
    --ar*=* | --dep*=* | -[ad]?*) ;;
    --ar* | --dep* | -[ad]) skip=yes ;;
    *) merge_options+=("$option") ;;
    esac
done

# A mistake in the file should show here, not after a wait in the queue.
"$bench" run --dry-run --shard "1/$shards" --out "$out/shards/1" "$file"
mkdir -p "$out/logs"
logs=${out//%/%%}/logs
array=$(sbatch --parsable --job-name=sudoku-bench --array="1-$shards" --output="$logs/shard-%a.log" \
    "$@" "$0" --as-task "$file" "$shards" "$out")
merge=$(env -u SBATCH_ARRAY_INX sbatch --parsable --job-name=sudoku-bench-merge --output="$logs/merge.log" \
    --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    ${merge_options[@]+"${merge_options[@]}"} "$0" --as-merge "$file" "$shards" "$out")
echo "Submitted array ${array%%;*} and merge ${merge%%;*}; the report will be $out/report/index.html"
