#!/bin/bash
# usage: .ci/web.sh [BINARY]
# Lints and type-checks the web page, and tests it in headless Chromium against servers of its own on loopback.
set -euo pipefail
GATHERFLOW=$(realpath "${1:-$(dirname "$0")/../target/debug/gatherflow}")
export GATHERFLOW
cd "$(dirname "$0")/.."
tests=tests/browser

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null
fi
(cd $tests && npm ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel error)

$tests/node_modules/.bin/eslint --config $tests/eslint.config.js --max-warnings 0 server/src/web/page $tests
$tests/node_modules/.bin/tsc --project $tests
node --test --test-reporter spec $tests/*.test.js
