package bench

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// A Suite runs workloads on the catalog's implementations and on guests. It
// builds only what the -bench pattern selects.
type Suite struct {
	Workloads []workload.Workload
	Impls     []string // of the catalog; nil for all
	Guests    []Guest
}

// A Guest is an implementation from outside the catalog.
type Guest struct {
	Model, Name string
	Build       impls.Builder
	Exact       bool // it must answer as the reference does; otherwise its wrong answers are only counted
}

// Retrieve times one query an op, and reports wrong-answers.
func (s Suite) Retrieve(b *testing.B) { s.run(b, "", retrieveRows) }

// Batch times one impls.RetrieveAll an op, and reports ns/query.
func (s Suite) Batch(b *testing.B) { s.run(b, "", batchRows) }

// Store times one build an op, and reports bytes/word.
func (s Suite) Store(b *testing.B) { s.run(b, "", storeRows) }

// A row is what each implementation does in turn: the end of its name, and its timing loop.
type row struct {
	suffix string
	time   func(*testing.B, *contender) error
}

func (s Suite) run(b *testing.B, prefix string, rows func(*stage) []row) {
	b.Helper()
	printHeader()
	for _, w := range s.Workloads {
		contenders, err := s.contenders(w)
		if err != nil {
			b.Fatal(err)
		}
		for _, r := range rows(newStage(w, contenders)) {
			for _, c := range contenders {
				b.Run(prefix+w.Name(c.Name)+r.suffix, func(b *testing.B) {
					b.ReportAllocs()
					err := r.time(b, c)
					if errors.Is(err, impls.ErrTooLarge) || errors.Is(err, impls.ErrUnsupported) {
						printSkipped(b, err)
						b.SkipNow()
					}
					if err != nil {
						b.Fatal(err)
					}
				})
			}
		}
	}
}

func (s Suite) contenders(w workload.Workload) (contenders []*contender, err error) {
	names := catalog.Names(w.Model)
	for _, name := range names {
		if s.Impls == nil || slices.Contains(s.Impls, name) {
			build, err := catalog.Builder(w.Model, name, w.Options...)
			if err != nil {
				return nil, err
			}
			contenders = append(contenders, &contender{Guest: Guest{w.Model, name, build, true}})
		}
	}
	for _, guest := range s.Guests {
		if guest.Model != w.Model {
			continue
		}
		if guest.Name == "" || slices.Contains(names, workload.Label(guest.Name)) {
			return nil, fmt.Errorf("the name %q is empty or taken: %s has %v", guest.Name, w.Model, names)
		}
		names, contenders = append(names, workload.Label(guest.Name)), append(contenders, &contender{Guest: guest})
	}
	return contenders, nil
}

func retrieveRows(s *stage) (rows []row) {
	for _, query := range s.Queries {
		exam := s.exam(query)
		rows = append(rows, row{"/q=" + query.String(), func(b *testing.B, c *contender) error {
			wrong, err := exam.sit(c, answerSingly)
			if err != nil {
				return err
			}
			memory, queries, next := c.memory, exam.queries, 0
			dst := make(impls.Word, s.Set.Shape.Length)
			for b.Loop() {
				if _, err := memory.Retrieve(dst, queries[next]); err != nil {
					return err
				}
				if next++; next == len(queries) {
					next = 0
				}
			}
			b.ReportMetric(float64(wrong), "wrong-answers")
			return nil
		}})
	}
	return rows
}

func batchRows(s *stage) []row {
	if s.Batch == 0 {
		return nil
	}
	exam, size := s.exam(s.Queries[0]), s.Batch
	return []row{{"/q=" + s.Queries[0].String(), func(b *testing.B, c *contender) error {
		if _, err := exam.sit(c, impls.RetrieveAll); err != nil {
			return err
		}
		dst, next := impls.NewWords(size, s.Set.Shape.Length), 0
		for b.Loop() {
			if _, err := impls.RetrieveAll(b.Context(), c.memory, dst, exam.queries[next:next+size]); err != nil {
				return err
			}
			if next += size; next+size > len(exam.queries) {
				next = 0
			}
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/query")
		return nil
	}}}
}

func storeRows(s *stage) []row {
	if !s.Store {
		return nil
	}
	return []row{{"", func(b *testing.B, c *contender) error {
		set, err := s.load()
		if err != nil {
			return err
		}
		runtime.GC()
		var memory impls.Memory
		for b.Loop() {
			if memory, err = c.Build(set); err != nil {
				return err
			}
		}
		b.ReportMetric(float64(memory.Bytes())/float64(set.Len()), "bytes/word")
		return nil
	}}}
}
