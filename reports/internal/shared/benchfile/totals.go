package benchfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
)

// WrongAnswers is the unit in which package bench counts the answers that are not the word sent.
const WrongAnswers = "wrong-answers"

// Totals give the number of queries on which wrong answers were counted, by workload.
type Totals map[string]int

// Totals returns those that the file records, each in a line "# wrong-answers-of: name: 1024".
func (f *File) Totals() Totals {
	totals := Totals{}
	for _, fact := range f.Values(WrongAnswers + "-of") {
		stem, count, _ := strings.Cut(fact, ": ")
		totals[withoutImpl(stem)], _ = strconv.Atoi(count) // 0 stands for unknown
	}
	return totals
}

// Of returns the total of a benchmark's workload, or 0.
func (t Totals) Of(name string) int {
	stem, _ := benchname.SplitProcs(name)
	return cmp.Or(t[withoutImpl(name)], t[withoutImpl(stem)])
}

func withoutImpl(stem string) string { return benchname.Parse(stem).Replace("impl").String() }

// OutOf returns what follows a count of wrong answers: " of 1024", or " of ?" for a total of 0.
func OutOf(total int) string {
	if total == 0 {
		return " of ?"
	}
	return fmt.Sprint(" of ", total)
}
