SHELL := bash
.DEFAULT_GOAL := help
.SUFFIXES: # one of the built-in ones is .out
.PHONY: help test test-all soak fuzz lint generate bench bench-all sweep peers report compare trials reproduce results

OUT ?= .out
BASE ?= main
MLAM := go run ./reports/cmd/mlam
SWEEP := go run ./bench/cmd/sweep
LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
READERS := Text Rows Grid Hex IDX NPY Image
MODULES := . bench/peers impls/internal/kernel/gen

# Each recipe with a pipe starts with this, as the make of macOS ignores .SHELLFLAGS.
PIPEFAIL := set -o pipefail;

# Selections reach the shell as variables, so that any file name or value is safe.
export MODEL IMPL SET WORDS
unexport EXEC
exactly = $(if $($(2)),^$(1)=\\Q$$$(2)\\E$$)
SELECT = "/$(call exactly,model,MODEL)/$(call exactly,impl,IMPL)/$(call exactly,set,SET)"
DATA = $(if $(WORDS),MLAM_WORDS="$$([[ ( -e $$WORDS || -e $${WORDS%% --*} ) && $$WORDS != /* ]] && echo "$$PWD/")$$WORDS")

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

test: ## run the laws on every implementation, with a fixed seed, and the quick tests
	go test -short ./...

test-all: ## the same with five times the cases, the largest sets, the slow tests and every kernel path
	go test -timeout 30m ./...
	for kernel in $$($(SWEEP) -kernels); do MLAM_KERNEL=$$kernel go test -short -count=1 ./impls/... ./props || exit; done

soak: ## run the laws on fresh seeds with 100 times the cases, and each planted bug on 20 seeds
	RAPID_SEED=0 RAPID_CHECKS=10000 MLAM_SEEDS=20 go test ./props -count=1 -timeout 0

fuzz: ## feed the laws and the file readers to the fuzzer
	go test ./props -run '^$$' -fuzz FuzzLaws -fuzztime 1m -fuzzminimizetime 1x
	for reader in $(READERS); do go test ./fixtures/dataset -run '^$$' -fuzz Fuzz$$reader -fuzztime 1m -fuzzminimizetime 1x || exit; done

lint: ## run golangci-lint on every module
	for module in $(MODULES); do (cd $$module && $(LINT) run ./...) || exit; done

generate: ## regenerate the vector kernels
	go generate ./...

# The command is built first, as compiling it during the run would disturb the timings.
bench: export MLAM_EXEC = $(value EXEC)
bench: export MLAM_MODEL = $(MODEL)
bench: | $(OUT) ## time the quick matrix; MODEL=, IMPL= and SET= select, WORDS='FILE --flags' uses your data, EXEC=CMD races a program
	go build -o $(OUT)/mlam ./reports/cmd/mlam
	$(PIPEFAIL) $(DATA) go test -run '^$$' -bench $(SELECT) -timeout 0 $(FLAGS) ./bench | tee $(OUT)/bench.tmp | $(OUT)/mlam progress
	@grep -q '^Benchmark.*ns/op' $(OUT)/bench.tmp || { echo "no benchmark ran: check MODEL, IMPL and SET, or try make bench-all, which has every rule" >&2; exit 1; }
	mv $(OUT)/bench.tmp $(OUT)/bench.txt
	go tool benchstat -table /model -col /impl $(OUT)/bench.txt > $(OUT)/benchstat.txt
	$(OUT)/mlam report $(OUT)/bench.txt

bench-all: export MLAM_BENCH = all
bench-all: bench ## the same on the full matrix

sweep: ## look for slow corners on every kernel path; MODEL= and IMPL= select, FLAGS='-seed 2' draws others
	kernels=$${MLAM_KERNEL:-$$($(SWEEP) -kernels)} && for kernel in $$kernels; do \
		MLAM_KERNEL=$$kernel $(SWEEP) -model "$$MODEL" -impl "$$IMPL" $(FLAGS) || exit; done

peers: | $(OUT) ## race Roaring, Go maps, gonum, NumPy and faiss, on one thread
	$(PIPEFAIL) go test -C bench/peers -bench . -cpu 1 -count 6 -benchtime 50ms -timeout 0 $(FLAGS) | tee $(OUT)/peers.tmp
	mv $(OUT)/peers.tmp $(OUT)/peers.txt
	go run -C bench/peers ./goals $(abspath $(OUT))/peers.txt
	@grep '^# skipped' $(OUT)/peers.txt || true

report: ## write the last run of make bench as Markdown and HTML
	$(MLAM) report $(OUT)/bench.txt --out $(OUT)/report

compare: ## judge the working tree against BASE=main on the quick matrix
	$(MLAM) compare $(BASE) --pkg ./bench --out $(OUT)/compare

trials: ## measure how often compare reaches a verdict, and how often that is wrong
	go run ./reports/internal/compare/trials $(FLAGS)

results: bench-all peers ## run bench-all and peers, and rewrite reports/results
	go run -C bench/peers ./goals $(abspath $(OUT))/{peers,bench}.txt > $(OUT)/goals.md
	$(MLAM) report $(OUT)/bench.txt --out $(OUT)/results
	gzip -9 --no-name --keep --force $(OUT)/{peers,bench}.txt
	rm -rf reports/results/figures
	cp -R $(OUT)/{peers,bench}.txt.gz $(OUT)/goals.md $(OUT)/results/figures reports/results

reproduce: ## redraw the figures and tables of the paper and the lecture
	$(MLAM) reproduce --out reports/paper

$(OUT):
	mkdir -p $@
