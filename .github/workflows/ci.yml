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
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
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
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go test ./...

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # the merge commit and its parents
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go install ./reports/cmd/mlam
      # HEAD is the pull request merged into its base branch, whose tip is the first parent.
      - run: |
          code=0
          mlam compare HEAD^1 HEAD --pkg ./bench --out .out/compare || code=$?
          if [ "$code" -eq 3 ]; then
            echo "::warning title=Benchmarks inconclusive::mlam compare could not rule out a regression. The summary names the rows."
            exit 0
          fi
          exit "$code"
      - if: always() && hashFiles('.out/compare/summary.md') != ''
        run: cat .out/compare/summary.md >> "$GITHUB_STEP_SUMMARY"
