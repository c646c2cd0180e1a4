package paper

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/reports/eval"
)

// tasksVersion changes with any task or limit below, as rankings of different versions cannot be compared.
const tasksVersion = 1

const (
	leaderboardTarget    = 0.01
	leaderboardPrecision = 0.05
	leaderboardWork      = 3 * time.Second
)

// A task is words and a channel. Its search has neither contenders nor limits.
type task struct {
	name   string
	search eval.Search

	// optimum is a model that decides as maximum likelihood does here. It is empty for uniform sets, which have equation (2).
	optimum string
}

func tasks() []task {
	through := func(channel string) []fixtures.Channel { return []fixtures.Channel{fixtures.MustParseChannel(channel)} }
	return []task{
		{name: "dense binary words", search: eval.Search{Shape: binary(64), Channels: through("flip:10%")}},
		{name: "a large alphabet", search: eval.Search{Shape: impls.Shape{Alphabet: 32, Length: 8}, Channels: through("erase:4")}},
		{
			name: "sparse words", optimum: "nearest", // the words that have the query's ones are the nearest, as all have 8
			search: eval.Search{Shape: binary(128), Kind: fixtures.MustParseSetKind("sparse:8"), Channels: through("drop:4")},
		},
		{
			name: "correlated words", optimum: "ml",
			search: eval.Search{Shape: binary(64), Kind: fixtures.MustParseSetKind("correlated:0.6"), Channels: through("erase:50%")},
		},
		{name: "English", optimum: "ml", search: eval.Search{Set: must(fixtures.English(8)), SetName: "english", Channels: through("erase:2")}},
		{name: "masked images", optimum: "ml", search: eval.Search{Set: fixtures.Digits(), SetName: "digits", Channels: through("mask:25%")}},
	}
}

// A ranking is the contenders on one task, the greatest capacity first.
type ranking struct {
	task
	rows, skipped eval.CapacityRows
	optimal       float64 // the capacity of maximum likelihood
}

func (s *section) rank(t task) ranking {
	search := t.search
	search.Contenders = append(eval.Models(catalog.Variants()...), s.Contenders...)
	search.Target, search.Precision, search.Seed = leaderboardTarget, leaderboardPrecision, s.Seed
	search.Work = time.Duration(s.thinned(int(leaderboardWork/time.Microsecond))) * time.Microsecond
	search.Progress = s.progress
	r := ranking{task: t}
	for _, row := range must(search.Run(s.ctx)) {
		if row.Estimate == nil {
			r.skipped = append(r.skipped, row)
			continue
		}
		r.rows = append(r.rows, row)
		if row.Label() == t.optimum {
			r.optimal = float64(row.Capacity)
		}
	}
	if t.optimum == "" {
		damage := search.Channels[0].Counted(search.Shape.Length)
		largest, _, err := ensemble(search.Shape, 1, damage.Erased).WithFlips(damage.Flipped).MaxCount(leaderboardTarget)
		check(err)
		r.optimal = largest.Float64()
	}
	slices.SortStableFunc(r.rows, func(a, b eval.CapacityRow) int { return cmp.Compare(b.Capacity, a.Capacity) })
	return r
}

func (r ranking) setting() string {
	first := r.rows[0]
	return fmt.Sprintf("`%s`, A=%d, n=%d, under `%s`", first.Set, first.Alphabet, first.Length, first.Channel)
}

// fixedSize returns the rows that hold a word, of the memories whose size hardly grows with their words: those that keep weights.
func (r ranking) fixedSize() eval.CapacityRows {
	return slices.DeleteFunc(slices.Clone(r.rows), func(row eval.CapacityRow) bool {
		model, err := catalog.Parse(row.Model)
		if err != nil || row.Capacity == 0 {
			return true
		}
		const many, mostGrowth = 1 << 20, 1.5
		bits := func(count int) float64 {
			size := describe.SizeOf(impls.Shape{Alphabet: row.Alphabet, Length: row.Length}, count)
			return model.Bits(size, size.Count*size.WordBits())
		}
		return bits(2*many) > mostGrowth*bits(many)
	})
}

func leaderboard(s *section) {
	var rankings []ranking
	var all eval.CapacityRows
	for i, t := range tasks() {
		s.stage, s.stages = i, len(tasks())
		r := s.rank(t)
		rankings, all = append(rankings, r), slices.Concat(all, r.rows, r.skipped)
	}
	s.writeLeaderboard(rankings)
	s.data("leaderboard", all.CSV())
}
