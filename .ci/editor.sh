#!/bin/bash
# usage: .ci/editor.sh [BINARY]
# Drives the language server with Neovim, and lints, tests and packages the VS Code extension. Needs Node 20.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
GATHERFLOW=$(realpath "${1:-$root/target/debug/gatherflow}")
export GATHERFLOW

if ! command -v nvim >/dev/null || ! command -v luacheck >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends neovim lua-check >/dev/null
fi
luacheck --quiet --no-color --std luajit "$root/editors/neovim" --globals vim

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
ln -s "$GATHERFLOW" "$scratch/gatherflow"
(cd "$scratch" && PATH=$scratch:$PATH XDG_CACHE_HOME=$scratch XDG_STATE_HOME=$scratch timeout 180 nvim --headless --clean -n \
    -S "$root/editors/neovim/gatherflow.lua" -S "$root/editors/neovim/test.lua" </dev/null)

cd "$root/editors/vscode"
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    npm ci --prefer-offline --loglevel=error
fi
npm run --silent lint
npm test --silent
npm run --silent package
