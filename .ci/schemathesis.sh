#!/bin/bash
# usage: .ci/schemathesis.sh [BINARY]
# Holds a server of its own, on loopback, to its OpenAPI document.
set -euo pipefail
cd "$(dirname "$0")/.."
binary=$(realpath "${1:-target/debug/gatherflow}")
flows=$PWD/server/src/tests/flows
export SCHEMATHESIS_HOOKS=$PWD/tests/openapi/hooks.py PYTHONDONTWRITEBYTECODE=1
venv=${SCHEMATHESIS_VENV:-$PWD/target/schemathesis}

if [ ! -x "$venv/bin/schemathesis" ]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet 'schemathesis==4.32.5'
fi

scratch=$(mktemp -d)
cd "$scratch"
GATHERFLOW_TOKEN=for-the-test "$binary" serve "$flows" --listen 127.0.0.1:0 2>log &
server=$!
trap 'kill $server; wait $server; rm -rf "$scratch"' EXIT
until url=$(grep -s -o -m 1 'http://127.0.0.1:[0-9]*' log); do
    kill -0 $server || { cat log; exit 1; }
    sleep 0.1
done

"$venv/bin/schemathesis" run "$url/openapi.json" \
    --header 'Authorization: Bearer for-the-test' --checks all --max-examples 30 --seed 1
