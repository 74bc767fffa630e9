#!/usr/bin/env bash
# Has real irace tune sa with the shipped scenario, and checks that it found a good setting.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
# Fine bounds need irace 4, which is newer than Debian's.
if ! Rscript -e 'stopifnot(packageVersion("irace") >= "4")' 2>/dev/null; then
    micromamba create --yes --quiet --prefix "$scratch/r" --channel conda-forge r-irace
    PATH=$scratch/r/bin:$PATH
fi

cp -r "$root/experiments/irace" "$scratch"
cd "$scratch/irace"
Rscript -e 'irace::irace.cmdline(character())' >irace.log 2>&1 || { tail -20 irace.log; exit 1; }
read -ra best < <(grep -A1 '^# Best configurations as commandlines' irace.log | tail -1)
echo "irace chose: ${best[*]:1}"

# On puzzles that irace never saw, against the middle of the ranges that it searched.
cost() { ./target-runner 0 0 1 "$root/experiments/puzzles/easy-34.txt" "$@"; }
tuned=$(cost "${best[@]:1}")
untuned=$(cost --set temperature=1.05 --set cooling=0.75 --set patience=10)
echo "mean cost: $tuned tuned, $untuned untuned"
((${tuned%.*} < ${untuned%.*}))

# With capping and a limit on the total time, in seconds and then in evaluations.
capped() {
    printf '#!/bin/sh\nexec "$SUDOKU_BENCH" irace "$@" --solver sa --time --cost %s\n' "$1" >target-runner
    sed -i '/^maxExperiments/d' scenario.txt
    Rscript -e 'irace::irace.cmdline(commandArgs(TRUE))' --capping 1 "${@:2}" >irace.log 2>&1 ||
        { tail -20 irace.log; exit 1; }
    echo "capped by $1, irace chose: $(grep -A1 '^# Best configurations as commandlines' irace.log | tail -1)"
}
echo 'boundMax = 1' >>scenario.txt
capped seconds --max-time 20 --bound-digits 3
sed -i 's/^boundMax.*/boundMax = 200000/' scenario.txt
capped evaluations --max-time 60000000

# A program whose every trial fails, and bounds with more than four decimals.
cd "$scratch"
cat >awkward.toml <<'TOML'
generate.givens = 50
budget = { evaluations = 2000, seconds = 1 }
solver = [
    { name = "quitter", command = ["echo", "gave up after", "{steps}"], tune.steps = [1, 9] },
    { name = "sa", tune.cooling = [0.99, 0.99999] },
]
TOML
"$SUDOKU_BENCH" tune awkward.toml --train "$root/experiments/puzzles/training-34.txt" --trials 300 --irace awkward
for scenario in awkward/*; do
    (cd "$scenario" && { Rscript -e 'irace::irace.cmdline(character())' >irace.log 2>&1 || { tail -20 irace.log; exit 1; }; })
    echo "in $scenario, irace chose: $(grep -A1 '^# Best configurations as commandlines' "$scenario/irace.log" | tail -1)"
done
echo ok
