package main

import (
	"fmt"
	"slices"
	"time"
)

// An alarm is a benchmark that a tool says is slower, by a fraction.
type alarm struct {
	name   string
	change float64
}

func (a alarm) String() string { return fmt.Sprintf("%s %+.1f%%", a.name, 100*a.change) }

// A tally counts runs. One that blames any benchmark but the slowed one is a false alarm.
type tally struct {
	runs, named      int
	falseAlarms      int
	largeFalseAlarms int // those that mlam's default threshold would not stop
	time             time.Duration
}

func (t *tally) add(alarms []alarm, slowed string, took time.Duration) {
	count := func(counter *int, match func(alarm) bool) {
		if slices.ContainsFunc(alarms, match) {
			*counter++
		}
	}
	t.runs++
	t.time += took
	count(&t.named, func(a alarm) bool { return a.name == slowed })
	count(&t.falseAlarms, func(a alarm) bool { return a.name != slowed })
	count(&t.largeFalseAlarms, func(a alarm) bool { return a.name != slowed && a.change > 0.05 })
}
