name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The scripts install Debian's packages, as root.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The image has Python, but not the part of it that makes a virtual environment.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends python3-venv
      - run: bash .ci/run
