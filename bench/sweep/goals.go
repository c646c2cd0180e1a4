package sweep

import "github.com/mlam/mlam/impls"

// A goal returns the nanoseconds that a query may take, given those of the reference.
type goal func(reference float64) float64

// goals has the implementations that promise more than withinThreeTimes.
var goals = map[string]goal{"bitpacked": wellAheadIfPortable, "parallel": neverSlower, "index": neverSlower}

func withinThreeTimes(reference float64) float64 { return 3*reference + 1000 }

func neverSlower(reference float64) float64 { return max(1.1*reference, reference+50) }

func wellAheadIfPortable(reference float64) float64 {
	const longQuery, speedUp = 10_000, 6
	if reference >= longQuery && impls.Kernel() == "portable" {
		return reference / speedUp
	}
	return neverSlower(reference)
}

// allowed returns the nanoseconds that t's goal allows.
func (t *timing) allowed() float64 {
	if own, ok := goals[t.impl.Name]; ok {
		return own(t.reference)
	}
	return withinThreeTimes(t.reference)
}

// share returns how much of its allowed time t took.
func (t *timing) share() float64 { return t.own / t.allowed() }

func (t *timing) misses() bool { return t.share() > 1 }
