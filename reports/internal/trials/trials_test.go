package main

import (
	"slices"
	"testing"
)

func TestSlowdownsReadsBenchstat(t *testing.T) {
	got, err := slowdowns([]byte(`goos: linux
,base.txt,,head.txt,,,
,sec/op,CI,sec/op,CI,vs base,P
Arithmetic-2,1e-06,1%,1.1e-06,1%,+10.00%,p=0.000 n=10
Scan-2,1e-06,1%,1e-06,1%,~,p=0.579 n=10
Copy-2,1e-06,1%,9e-07,1%,-10.00%,p=0.000 n=10
geomean,1e-06,,1e-06,,+0.30%,
`))
	if want := []alarm{{"Arithmetic", 0.1}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := slowdowns(nil); err == nil {
		t.Error("an empty table counts as a run without alarms")
	}
}

func TestTallyCountsRuns(t *testing.T) {
	var got tally
	got.add(nil, "A", 1)
	got.add([]alarm{{"A", 0.1}, {"B", 0.01}}, "A", 1)
	got.add([]alarm{{"B", 0.2}, {"C", 0.2}}, "A", 1)
	if want := (tally{runs: 3, named: 1, falseAlarms: 2, largeFalseAlarms: 1, time: 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
