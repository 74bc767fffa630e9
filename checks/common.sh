# shellcheck shell=bash
# What the shell checks share: the built program, a scratch folder, and a way to install tools.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ -z ${SUDOKU_BENCH:-} ]]; then
    cargo build --release --locked --quiet --manifest-path "$root/Cargo.toml"
    export SUDOKU_BENCH=$root/target/release/sudoku-bench
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

need_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}
