#!/bin/bash
# usage: .ci/carriers.sh [BINARY]
# Holds the phone routes of a server of its own, on loopback, to Twilio's and jambonz's npm packages. Needs Node 20.
set -euo pipefail
root=$(dirname "$0")/..
GATHERFLOW=$(realpath "${1:-$root/target/debug/gatherflow}")
export GATHERFLOW
cd "$root/tests/carriers"

if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    npm ci --prefer-offline --loglevel=error
fi
npm run --silent lint
npm test --silent
