#!/bin/bash
# usage: .ci/flows.sh [BINARY]
# Checks each example flow, searches it to the end on both channels, and replays the fixtures generated from it.
set -euo pipefail
gatherflow=$(realpath "${1:-$(dirname "$0")/../target/debug/gatherflow}")
cd "$(dirname "$0")/.."
generated=$(mktemp -d)
trap 'rm -r "$generated"' EXIT

for flow in flows/*/; do
    printf '\n== %s\n' "$flow"
    "$gatherflow" check --deny-warnings "$flow"
    for channel in chat voice; do
        "$gatherflow" verify "$flow" --channel "$channel" --json |
            python3 -c 'import json, sys; found = json.load(sys.stdin); sys.exit(None if found["complete"] and not found["findings"] else found)'
        "$gatherflow" conform "$flow" --channel "$channel" --cases 64 | tail -n 1
    done
    "$gatherflow" generate "$flow" --out "$generated/$flow" | tail -n 1
    "$gatherflow" replay "$generated/$flow" --coverage --fail-under 100
done
