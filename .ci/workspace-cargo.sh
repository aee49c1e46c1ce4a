#!/bin/bash
# Stands in for cargo when maturin calls it. Maturin builds one package, whose dependencies then get other features than
# under `cargo test`, and so are compiled again. Selecting the workspace and its examples gives the same features.
if [ "$1" = rustc ]; then
    exec cargo build --locked --workspace --lib --examples --message-format json-render-diagnostics
fi
exec cargo "$@"
