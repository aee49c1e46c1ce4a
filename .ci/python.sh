#!/bin/bash
# Lints and type-checks the Python scripts.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$PWD/target/python-checks
cd tools/routing

if [ ! -x "$venv/bin/mypy" ]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 numpy==2.4.6
fi
"$venv/bin/ruff" check --no-cache .
"$venv/bin/ruff" format --no-cache --check .
"$venv/bin/mypy" --strict --ignore-missing-imports --cache-dir "$venv/cache" .
