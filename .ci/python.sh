#!/bin/bash
# Lints and type-checks the Python scripts, and tests the parts of tools/audio that need no model.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$PWD/target/python-checks

if ! "$venv/bin/python" -c 'import mypy, text_to_num' 2>/dev/null; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 numpy==2.4.6 text2num==3.1.0
fi
for folder in tools/routing tools/audio; do
    "$venv/bin/ruff" check --no-cache "$folder"
    "$venv/bin/ruff" format --no-cache --check "$folder"
    "$venv/bin/mypy" --strict --ignore-missing-imports --cache-dir "$venv/cache" "$folder"
done
"$venv/bin/ruff" check --no-cache tests/openapi
"$venv/bin/python" -B -m unittest discover --quiet --start-directory tools/audio
