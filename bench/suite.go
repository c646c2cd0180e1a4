package bench

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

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

	// MinTime is how long a sample of an impls.SelfTimer is at least, by its own times. The
	// journey of the queries can use up -benchtime in one batch, which is too few to time.
	MinTime time.Duration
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
	time   func(*testing.B, *subject) error
}

func (s Suite) run(b *testing.B, prefix string, rows func(*fixture) []row) {
	b.Helper()
	if wanted := os.Getenv(impls.KernelVariable); wanted != "" && wanted != impls.Kernel() {
		b.Fatalf("%s is %q, and this machine and build have %v", impls.KernelVariable, wanted, impls.Kernels())
	}
	printHeader()
	for _, w := range s.Workloads {
		subjects, err := s.subjects(w)
		if err != nil {
			b.Fatal(err)
		}
		for _, r := range rows(newFixture(w, subjects)) {
			for _, subject := range subjects {
				b.Run(prefix+w.Name(subject.Name)+r.suffix, func(b *testing.B) {
					err := r.time(b, subject)
					if impls.IsRefusal(err) {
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

func (s Suite) subjects(w workload.Workload) (subjects []*subject, err error) {
	model, err := catalog.Parse(w.Model)
	if err != nil {
		return nil, err
	}
	guests := slices.DeleteFunc(slices.Clone(s.Guests), func(g Guest) bool { return g.Model != w.Model })
	var names []string
	for _, impl := range model.Impls {
		if impl.Added && slices.ContainsFunc(guests, func(g Guest) bool { return g.Name == impl.Name }) {
			continue // the caller has both registered it and given it
		}
		names = append(names, impl.Name)
		if s.Impls == nil || slices.Contains(s.Impls, impl.Name) {
			subjects = append(subjects, &subject{Guest: Guest{Name: impl.Name, Build: impl.Builder(w.Options...), Exact: true}})
		}
	}
	for _, guest := range guests {
		if guest.Name == "" || slices.Contains(names, workload.Label(guest.Name)) {
			return nil, fmt.Errorf("the name %q is empty or taken: %s has %v", guest.Name, w.Model, names)
		}
		names = append(names, workload.Label(guest.Name))
		subjects = append(subjects, &subject{Guest: guest})
	}
	return subjects, nil
}

func retrieveRows(f *fixture) (rows []row) {
	for _, query := range f.Queries {
		list := f.queryList(query)
		rows = append(rows, row{suffix: "/q=" + query.String(), time: list.timeRetrieve})
	}
	return rows
}

func batchRows(f *fixture) []row {
	if f.Batch == 0 {
		return nil
	}
	return []row{{suffix: "/q=" + f.Queries[0].String(), time: f.queryList(f.Queries[0]).timeBatch}}
}

func storeRows(f *fixture) []row {
	if !f.Store {
		return nil
	}
	return []row{{time: f.timeStore}}
}

func (l *queryList) timeRetrieve(b *testing.B, s *subject) error {
	wrong, err := l.verify(s, answerSingly)
	if err != nil {
		return err
	}
	l.total.Do(func() { printTotal(b, l.checkedCount()) })
	if isSelfTimer(s.memory) {
		_, err = l.loopSelfTimed(b, s, 1)
	} else {
		err = l.loopSingly(b, s.memory)
	}
	b.ReportMetric(float64(wrong), "wrong-answers")
	return err
}

func (l *queryList) loopSingly(b *testing.B, memory impls.Memory) error {
	queries, next := l.queries, 0
	dst := make(impls.Word, l.Set.Shape.Length)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := memory.Retrieve(dst, queries[next]); err != nil {
			return err
		}
		next++
		if next == len(queries) {
			next = 0
		}
	}
	return nil
}

func (l *queryList) timeBatch(b *testing.B, s *subject) error {
	if _, err := l.verify(s, impls.RetrieveAll); err != nil {
		return err
	}
	loop := l.loopBatches
	if isSelfTimer(s.memory) {
		loop = l.loopSelfTimed
	}
	each, err := loop(b, s, l.Batch)
	b.ReportMetric(each/float64(l.Batch), "ns/query")
	if err != nil || s.Exact {
		return err
	}
	l.total.Do(func() { printTotal(b, l.Batch) })
	answers := impls.NewWords(l.Batch, l.Set.Shape.Length)
	_, err = impls.RetrieveAll(b.Context(), s.memory, answers, l.queries[:l.Batch])
	b.ReportMetric(float64(l.countWrong(answers)), "wrong-answers")
	return err
}

// loopBatches returns the nanoseconds of an op.
func (l *queryList) loopBatches(b *testing.B, s *subject, size int) (float64, error) {
	dst, next := impls.NewWords(size, l.Set.Shape.Length), 0
	b.ReportAllocs()
	for b.Loop() {
		if _, err := impls.RetrieveAll(b.Context(), s.memory, dst, l.queries[next:next+size]); err != nil {
			return 0, err
		}
		next += size
		if next+size > len(l.queries) {
			next = 0
		}
	}
	return float64(b.Elapsed().Nanoseconds()) / float64(b.N), nil
}

func (f *fixture) timeStore(b *testing.B, s *subject) error {
	set, err := f.load()
	if err != nil {
		return err
	}
	runtime.GC()
	var memory impls.Memory
	for b.Loop() {
		memory, err = s.Build(set)
		if err != nil {
			return err
		}
	}
	if isSelfTimer(memory) {
		s.printClockOnce(b, impls.WallClock)
	} else {
		b.ReportAllocs()
	}
	b.ReportMetric(float64(memory.Bytes())/float64(set.Len()), "bytes/word")
	return nil
}
