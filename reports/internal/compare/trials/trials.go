package main

import (
	"cmp"
	"time"
)

// A trial is a change to a subject, and the conditions in which it is judged.
type trial struct {
	name, title string
	subject     subject
	pkg         string // if not all
	runs        int
	budget      time.Duration
	threshold   string // if not the default
	loaded      bool

	slowed   []string // the benchmarks that should be named
	estimate bool     // their change is also measured by long runs of go test
}

func (t trial) packages() string { return cmp.Or(t.pkg, "./...") }

func allTrials() (all []trial) {
	const runs, budget = 20, 7 * time.Second
	quiet := []trial{
		{name: "same", title: "same work", subject: embedded(tenBenchmarks, func(*work) {})},
		{
			name: "compute", title: "arithmetic 10% slower", slowed: []string{"Arithmetic"},
			subject: embedded(tenBenchmarks, func(w *work) { w.arithmeticSteps += w.arithmeticSteps / 10 }),
		},
		{
			name: "cache", title: "cache misses 10% slower", slowed: []string{"CacheMisses"}, budget: 20 * time.Second,
			subject: embedded(tenBenchmarks, func(w *work) { w.cacheMisses += w.cacheMisses / 10 }),
		},
		{
			name: "small", title: "arithmetic 5% slower, threshold 2%", slowed: []string{"Arithmetic"}, threshold: "2%", budget: 14 * time.Second,
			subject: embedded(tenBenchmarks, func(w *work) { w.arithmeticSteps += w.arithmeticSteps / 20 }),
		},
	}
	for _, t := range quiet {
		t.runs, t.budget = runs, cmp.Or(t.budget, budget)
		loaded := t
		loaded.name, loaded.title, loaded.loaded = t.name+"-loaded", t.title+", under load", true
		all = append(all, t, loaded)
	}
	parallelBatches := []string{
		"Batch/model=ml/impl=parallel/set=english/A=26/n=5/m=4667/q=erase2",
		"Batch/model=gbnn/impl=parallel/set=uniform/A=26/n=5/m=60/q=erase2",
	}
	return append(all, []trial{
		{
			name: "table", title: "a table grows from 256 KiB to 64 MiB", runs: 1, budget: time.Minute, slowed: []string{"Table"}, estimate: true,
			subject: embedded(plantedBenchmarks, func(w *work) { w.tableBytes = 64 << 20 }),
		},
		{
			name: "table-edge", title: "a table grows from 256 KiB to 2 MiB", runs: 1, budget: time.Minute, estimate: true,
			slowed: []string{"Table"}, subject: embedded(plantedBenchmarks, func(w *work) { w.tableBytes = 2 << 20 }),
		},
		{
			name: "garbage", title: "ten times the bytes in as many allocations", runs: 1, budget: time.Minute, estimate: true,
			slowed: []string{"Garbage"}, subject: embedded(plantedBenchmarks, func(w *work) { w.bufferBytes *= 10 }),
		},
		{
			name: "fan-out", title: "parallel loses its fan-out", subject: withoutFanOut, pkg: "./bench", runs: 1, budget: time.Minute,
			slowed: parallelBatches, estimate: true,
		},
		{name: "matrix", title: "the quick matrix, same work", subject: thisProject, pkg: "./bench", runs: 5, budget: time.Minute},
		{name: "standard", title: "five standard packages, same work", subject: standardLibrary, runs: 1, budget: time.Minute},
	}...)
}
