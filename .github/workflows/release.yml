name: Release

# A tag such as v1.2.3 publishes. A run by hand only builds and tests.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The containers have glibc 2.28, so that what they build runs on older systems.
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: "1.95"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: ${{ matrix.container }}
        run: echo /opt/python/cp312-cp312/bin >>"$GITHUB_PATH"
      - run: python -m pip install --requirement python/requirements.txt

      - name: Build the wheel and the binary
        run: |
          maturin build --release --strip --compatibility pypi --out dist
          cargo build --release --locked
        env:
          CARGO_PROFILE_RELEASE_STRIP: "true"

      - name: Test them
        run: |
          python -m pip install --no-index dist/*.whl
          python -m pytest python/tests --ignore python/tests/platforms
          target/release/gatherflow replay flows
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$(target/release/gatherflow --version)" = "gatherflow ${GITHUB_REF_NAME#v}" ]

      - name: Pack the binary
        run: |
          folder=gatherflow-$PLATFORM
          mkdir "$folder"
          cp LICENSE README.md "$folder"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/gatherflow.exe "$folder"
            python -m zipfile --create "dist/$folder.zip" "$folder"
          else
            cp target/release/gatherflow "$folder"
            tar -czf "dist/$folder.tar.gz" "$folder"
          fi
        env:
          PLATFORM: ${{ matrix.name }}

      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.name }}
          path: dist
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker build --tag gatherflow .
      - name: Serve a flow from it
        run: |
          docker run --detach --publish 127.0.0.1:8080:8080 --volume "$PWD/cli/starter:/flows:ro" \
            --env "GATHERFLOW_TOKEN=$(openssl rand -hex 32)" gatherflow
          curl --fail --retry 10 --retry-all-errors http://127.0.0.1:8080/healthz

  github:
    if: ${{ github.event_name == 'push' }}
    needs: [build, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
      - run: |
          sha256sum gatherflow-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" gatherflow-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  pypi:
    if: ${{ vars.PUBLISH_TO_PYPI == 'true' }}
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
