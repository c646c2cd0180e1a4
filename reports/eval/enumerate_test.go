package eval

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A scripted memory answers with a function, which it calls for one query at a time.
type scripted struct {
	mu     sync.Mutex
	answer func(dst, query impls.Word)
}

func (*scripted) Bytes() int { return 8 }

func (s *scripted) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer(dst, query)
	return impls.Found, nil
}

func guest(answer func(dst, query impls.Word)) []Contender {
	return []Contender{{Model: "ml", Build: func(*impls.Set) (impls.Memory, error) { return &scripted{answer: answer}, nil }}}
}

// threeWords are 0000, 0011 and 1111, with weights in the ratio 1:2:5.
func threeWords(t *testing.T, unit float64) *impls.Set {
	t.Helper()
	words := []impls.Word{{0, 0, 0, 0}, {0, 0, 1, 1}, {1, 1, 1, 1}}
	set, err := impls.NewSet(impls.Shape{Alphabet: 2, Length: 4}, words, []float64{unit, 2 * unit, 5 * unit})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAnExactRowIsTheMemorysAnswersToEveryQuery(t *testing.T) {
	for _, unit := range []float64{1, 0x1p1020, 0x1p-1070} {
		asked, done, total := map[string]bool{}, 0, 0
		zeros := guest(func(dst, query impls.Word) {
			asked[query.String()] = true
			clear(dst)
		})
		progress := func(d, t int) { done, total = d, t }
		rows := run(t, Sweep{Set: threeWords(t, unit), Channels: erase(1), Contenders: zeros, Trials: 5, Progress: progress})
		if r := rows[0]; !r.Exact || r.Error != 7.0/8 || r.SymbolError != (2*2+5*4)/32.0 || r.Trials != 12 || len(asked) != 12 {
			t.Errorf("unit %v: %d trials and %d different queries give %+v", unit, r.Trials, len(asked), r.Result)
		}
		if text := rows.Text(); !strings.Contains(text, "trials 12\n") || !strings.Contains(text, "the memory answered every word") {
			t.Errorf("got\n%s", text)
		}
		if done != total || total != 5 {
			t.Errorf("progress ends at %d of %d", done, total)
		}
	}
}

func TestAnyModelIsExactWhereThatIsCheap(t *testing.T) {
	for _, r := range run(t, Sweep{Set: english(t), Channels: erase(2), Contenders: Models("ml", "nearest", "hopfield", "gbnn"), Trials: 10}) {
		if !r.Exact || r.Trials != 6*r.Count || r.Error < r.MLError.Float64()-1e-12 {
			t.Errorf("%s has %d trials and %+v", r.Model, r.Trials, r.Result)
		}
	}
}

func TestACostlyRowIsSampled(t *testing.T) {
	set, err := fixtures.English(8)
	if err != nil {
		t.Fatal(err)
	}
	contenders := []Contender{{Model: "nearest", Impl: "naive"}, {Model: "hopfield:rule=dense"}, {Model: "mine", Build: buildEcho}}
	for _, r := range run(t, Sweep{Set: set, Channels: erase(3), Contenders: contenders, Trials: 10}) {
		if r.Exact || r.Trials != 10 || r.Low == r.High {
			t.Errorf("%s has %d trials and %+v", r.Label(), r.Trials, r.Result)
		}
	}
}

func TestEnglishIsMeasuredExactly(t *testing.T) {
	data, err := os.ReadFile("../../props/testdata/english.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[2:] {
		var length, count, erased int
		var want float64
		if _, err := fmt.Sscan(line, &length, &count, &erased, &want); err != nil {
			t.Fatal(err)
		}
		set, err := fixtures.English(length)
		if err != nil {
			t.Fatal(err)
		}
		r := run(t, Sweep{Set: set, Channels: erase(erased), Contenders: Models("ml"), Trials: 1})[0]
		if !r.Exact || math.Abs(r.Error-want) > 1e-11 || r.Trials < count {
			t.Errorf("%s: %d trials give %+v", line, r.Trials, r.Result)
		}
	}
}

func TestWeightedSumsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	set, err := fixtures.Skewed(impls.Shape{Alphabet: 8, Length: 6}, 3000, 1)
	if err != nil {
		t.Fatal(err)
	}
	sweep := Sweep{Set: set, Channels: erase(2), Contenders: Models("ml")}
	runtime.GOMAXPROCS(1)
	want := run(t, sweep)
	runtime.GOMAXPROCS(7)
	if diff := cmp.Diff(want, run(t, sweep), timingsAside); diff != "" {
		t.Error(diff)
	}
	if r := want[0]; !r.Exact || math.Abs(r.Error-r.MLError.Float64()) > 1e-12 {
		t.Errorf("got %+v beside a floor of %v", r.Result, r.MLError)
	}
}

func TestAMemoryThatAnswersAtRandomIsSampled(t *testing.T) {
	rng := fixtures.NewRand(1)
	contenders := guest(func(dst, query impls.Word) {
		for i, symbol := range query {
			dst[i] = min(symbol, 1)
			if symbol == impls.Erased {
				dst[i] = impls.Symbol(rng.IntN(2))
			}
		}
	})
	contenders = append(contenders, Models("hopfield:temperature=1")...)
	for _, r := range run(t, Sweep{Set: threeWords(t, 1), Channels: erase(1), Contenders: contenders, Trials: 200}) {
		if r.Exact || r.Trials != 200 || r.Low == r.High {
			t.Errorf("%s has %d trials and %+v", r.Label(), r.Trials, r.Result)
		}
	}
}

func TestAnUnwrittenAnswerIsWrong(t *testing.T) {
	silent := guest(func(_, _ impls.Word) {})
	for _, r := range run(t, Sweep{Set: threeWords(t, 1), Channels: append(erase(1), fixtures.Channel{Flipped: 1}), Contenders: silent}) {
		if r.Error != 1 || r.SymbolError != 1 {
			t.Errorf("with %d flips: %+v", r.Flipped, r.Result)
		}
	}
}

func TestASavedExactRowWithoutAMethodIsNotCalledMeasured(t *testing.T) {
	rows, err := Read(strings.NewReader(`{"model":"ml","alphabet":26,"length":5,"count":4667,"trials":10000,"error":0.631,"exact":true}`))
	if err != nil {
		t.Fatal(err)
	}
	if text := rows.Text(); !rows[0].Exact || !strings.Contains(text, "not a measured error") || strings.Contains(text, "answered every") {
		t.Errorf("got\n%s", text)
	}
}
