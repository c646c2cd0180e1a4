version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, lll, misspell, modernize, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    lll:
      line-length: 140
  exclusions:
    presets: [std-error-handling]
    rules:
      - text: dot.imports|dot imports # avo programs are written as assembly, with dot imports
        source: mmcloughlin/avo
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mlam/mlam]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
