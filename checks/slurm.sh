#!/usr/bin/env bash
# Starts a real one-node Slurm, runs experiments/slurm.sh on it, and compares the merged rows
# with a plain run's. Needs root. The cluster lives in a network namespace with only loopback.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
if [[ ${1:-} != --inside ]]; then
    need_packages slurmctld slurmd slurm-client munge iproute2
    unshare --net --uts "$0" --inside
    exit
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname localhost
chmod 755 "$scratch"
mkdir "$scratch/state" "$scratch/spool"
head -c 1024 /dev/urandom >"$scratch/munge.key"
chmod 400 "$scratch/munge.key"
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$scratch"' EXIT
start() {
    "$@" >>"$scratch/daemons.log" 2>&1 &
    daemons+=($!)
}
await() {
    for _ in {1..180}; do "$@" && return; sleep 1; done
    echo "gave up waiting for: $*" >&2
    tail -20 "$scratch/daemons.log" >&2
    return 1
}
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
is_drained() { [[ -z $(squeue --noheader) ]]; }

start munged -F --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed"
await test -S "$scratch/munge.socket"
start slurmctld -D
start slurmd -D -N localhost
await is_idle

experiment=$root/experiments/temperature.toml
out="$scratch/100% of \$it's results"
# The merge would fail if it took the user's dependency for its own, or ran once for each task.
first=$(sbatch --parsable --output=/dev/null --wrap "sleep 2")
"$root/experiments/slurm.sh" "$experiment" 4 "$out" --exclusive --array=1-4%2 -d "afterok:$first" | tail -1
[[ $(squeue --noheader --array --name=sudoku-bench-merge --format=%K) == N/A ]]
await is_drained
grep -q '"threads": 2' "$out/shards/1/manifest.json"
[[ -s $out/report/index.html ]] || { tail "$out"/logs/*; exit 1; }

"$SUDOKU_BENCH" run "$experiment" --out "$scratch/plain" --no-report
# Labels hold commas, so the two time columns are counted from the right.
without_times() { rev "$1/trials.csv" | cut -d, -f1-3,6-; }
cmp <(without_times "$out") <(without_times "$scratch/plain")
echo "ok: $(($(wc -l <"$out/trials.csv") - 1)) merged rows equal a plain run's"
