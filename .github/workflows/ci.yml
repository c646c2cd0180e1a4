name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: go test ./...

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base must be in the clone
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: make compare BASE="$BASE"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - if: always() && hashFiles('.out/compare/summary.md') != ''
        run: cat .out/compare/summary.md >> "$GITHUB_STEP_SUMMARY"
