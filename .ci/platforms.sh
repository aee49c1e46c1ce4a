#!/bin/bash
# usage: .ci/platforms.sh [BINARY]
# Holds /v1/chat/completions of a server of its own, on loopback, to the openai, pipecat-ai and livekit-agents packages.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
GATHERFLOW=$(realpath "${1:-$root/target/debug/gatherflow}")
venv=${PLATFORMS_VENV:-$root/target/platforms}
export GATHERFLOW PYTHONPYCACHEPREFIX=$venv/bytecode
cd "$root/tests/platforms"

if ! cmp -s requirements.txt "$venv/requirements.txt"; then
    # uv installs these packages several times faster than pip.
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet uv==0.14.0
    "$venv/bin/uv" pip install --quiet --python "$venv" --requirement requirements.txt
    cp requirements.txt "$venv/"
fi
sources=(./*.py "$root"/examples/*_endpoint.py)
"$venv/bin/ruff" check --no-cache --config pyproject.toml "${sources[@]}"
"$venv/bin/ruff" format --no-cache --config pyproject.toml --check "${sources[@]}"
"$venv/bin/mypy" --strict --cache-dir "$venv/types" "${sources[@]}" &
types=$!
"$venv/bin/pytest" --quiet -p no:cacheprovider
wait $types
