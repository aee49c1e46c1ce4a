#!/bin/bash
# usage: tests/install.sh
# Installs the last commit from a git URL, and the working tree from its packages, and tries each outside the checkout.
# The builds are debug ones, in CARGO_TARGET_DIR or else target/. Needs curl.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install_from_git() {
    cargo install --debug --locked --root "$scratch/git" --git "file://$checkout"
}

# The libraries' packages stand in for the registry's.
install_from_packages() (
    cargo package --workspace --exclude gatherflow-python --no-verify --allow-dirty
    version=$(cargo pkgid gatherflow | sed 's/.*[#@]//')
    mkdir "$scratch/unpacked"
    cd "$scratch/unpacked"
    for package in gatherflow gatherflow-{engine,conformance,editor,server}; do
        tar -xmf "$CARGO_TARGET_DIR/package/$package-$version.crate"
        ls "$package-$version"/{LICENSE,README.md} >/dev/null
    done
    cd "gatherflow-$version"
    printf '\n[patch.crates-io]\n' >>Cargo.toml
    for library in gatherflow-{engine,conformance,editor,server}; do
        echo "$library = { path = \"../$library-$version\" }" >>Cargo.toml
    done
    cargo update --workspace
    cargo install --debug --locked --root "$scratch/packages" --path .
)

# usage: prints TEXT COMMAND...
prints() {
    local output
    if ! output=$("${@:2}") || [[ $output != *"$1"* ]]; then
        printf 'expected "%s" from %s, and got:\n%s\n' "$1" "${*:2}" "$output" >&2
        return 1
    fi
}

# usage: try_starter ROOT
try_starter() (
    gatherflow=$1/bin/gatherflow
    mkdir "$1/empty"
    cd "$1/empty"
    prints "Wrote a flow" "$gatherflow" new starter
    prints "no problems" "$gatherflow" check starter
    prints "for order 40213" "$gatherflow" run starter <<<$'40213\ntomorrow'
    prints "1 passed, 0 failed" "$gatherflow" replay starter
    prints "no findings; the search is complete" "$gatherflow" verify starter

    unset "${!GATHERFLOW_@}"
    "$gatherflow" serve starter --listen 127.0.0.1:0 2>log &
    server=$!
    trap 'kill $server; wait $server' EXIT
    until url=$(grep -s -o -m 1 'http://127.0.0.1:[0-9]*' log); do
        kill -0 $server || { cat log; exit 1; }
        sleep 0.1
    done
    fetch=(curl --silent --show-error --fail --noproxy '*')
    prints "order number" "${fetch[@]}" "$url/v1/sessions" --data '{}'
    prints "chat.js" "${fetch[@]}" "$url/"
)

for source in git packages; do
    "install_from_$source"
    try_starter "$scratch/$source"
    echo "Installed from $source, the command runs the starter."
done
