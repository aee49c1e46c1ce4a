#!/bin/bash
# usage: .ci/wheel.sh
# Builds the Python wheel in the debug profile, installs it, and lints and tests it.
# Run it after `cargo test`, whose compiled crates it reuses, and after platforms.sh, whose packages the examples need.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=${PLATFORMS_VENV:-$PWD/target/platforms}
[ -x "$venv/bin/uv" ] || { echo "There is no $venv: run .ci/platforms.sh first."; exit 1; }
export PATH=$venv/bin:$PATH PYTHONPYCACHEPREFIX=$venv/bytecode
uv pip install --quiet --python "$venv" --requirement python/requirements.txt

sources=(python examples/*_in_process.py)
ruff check --no-cache --config python/ruff.toml "${sources[@]}"
ruff format --no-cache --config python/ruff.toml --check "${sources[@]}"
mypy --strict --cache-dir "$venv/types" "${sources[@]}" &
types=$!

cargo clippy --workspace --all-targets -- -D warnings
rm -rf "$venv/wheel"
CARGO=$PWD/.ci/workspace-cargo.sh maturin build --compression-method stored --out "$venv/wheel"
wait $types
uv pip install --quiet --python "$venv" --no-cache --reinstall "$venv"/wheel/*.whl

pytest --quiet -p no:cacheprovider python/tests/platforms &
platforms=$!
(cd "$venv" && stubtest gatherflow._native)
pytest --quiet -p no:cacheprovider python/tests --ignore python/tests/platforms
wait $platforms
