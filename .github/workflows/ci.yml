name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that has WebKitGTK 4.1, since a package needs the C library that it was built against.
        os: [ubuntu-22.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          # Where scripts/test builds nextest.
          cache-directories: ~/.cache/respool

      - name: Run every suite
        if: runner.os == 'Linux'
        run: scripts/test --full
      - name: Bundle
        if: runner.os == 'Linux'
        run: scripts/package

      # The suites that need WebKitWebDriver, /proc or GNU tools compile to nothing here.
      - name: Run the portable suites
        if: runner.os != 'Linux'
        run: |
          cargo clippy --locked --all-targets -- --deny warnings
          cargo test --locked --no-fail-fast
          npm --prefix ui test
      - name: Bundle, unsigned
        if: runner.os != 'Linux'
        run: npm --prefix ui run tauri -- build -- --locked

      - uses: actions/upload-artifact@v5
        with:
          name: respool-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/rpm/*.rpm
            target/release/bundle/dmg/*.dmg
            target/release/bundle/msi/*.msi
