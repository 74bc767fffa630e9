#!/usr/bin/env bash
# Tries the committed Python package as a stranger would, outside the checkout.
#
#   checks/python.sh [install] [rivals]
#
# install: `pip install` from the wheel, the source archive and a git URL.
# rivals:  one experiment ranks hgasa, a Python function, a DEAP GA and qqwing, through `kill -9`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# One build folder, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
cd "$scratch"

git clone --quiet "$root" checkout
python3 -m venv venv
. venv/bin/activate
pip install --quiet --disable-pip-version-check deap
pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist checkout/python

installs() {
    pip uninstall --quiet --yes sudoku-bench 2>/dev/null
    pip install --quiet --disable-pip-version-check --no-cache-dir "$2"
    mkdir "$1"
    (
        cd "$1"
        python ../checkout/examples/python/anneal.py >/dev/null
        test -s results/anneal/report/convergence.png
        test "$(sudoku-bench count ................)" = 288
        python -c 'import importlib.resources as r; assert (r.files("sudoku_bench") / "py.typed").is_file()'
    )
    echo "ok: installed from $1"
}

install() {
    pip install --quiet --disable-pip-version-check maturin
    maturin sdist --manifest-path checkout/python/Cargo.toml --out dist 2>/dev/null
    installs archive dist/*.tar.gz
    installs git "git+file://$scratch/checkout#subdirectory=python"
}

rivals() {
    command -v qqwing >/dev/null || $([ "$(id -u)" = 0 ] || echo sudo) apt-get install -y qqwing
    PYTHONPATH=checkout/examples/python python "$root/checks/rivals.py"
}

installs wheel dist/*-abi3-*.whl
for part in ${*:-install rivals}; do
    "$part"
done
