package eval

import (
	"io"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval/record"
)

// What a sweep gives. Package record saves and draws these.
type (
	Row    = record.Row
	Rows   = record.Rows
	Result = record.Result
	Method = record.Method
	Figure = record.Figure
)

// The values of a row's Set and methods that have names.
const (
	Uniform    = record.Uniform
	Equation   = record.Equation
	Enumerated = record.Enumerated
	Simulated  = record.Simulated
)

// Read is [record.Read].
func Read(r io.Reader) (Rows, error) { return record.Read(r) }

func (st *study) row(contender, channel int) Row {
	c, t, f := st.Contenders[contender], &st.tallies[contender][channel], st.floors[channel]
	ensemble, _ := theory.New(st.Shape, int64(st.count), 0) // checked before the sweep began
	row := Row{
		Model: c.Model, Impl: c.Impl, Set: st.SetName,
		Alphabet: st.Shape.Alphabet, Length: st.Shape.Length, Count: st.count,
		Erased: st.Channels[channel].Erased, Flipped: st.Channels[channel].Flipped,
		Seed: st.Seed, Trials: st.Trials, Sets: st.sets,
		MLError: f.error(), MLMethod: f.method,
		EntropyBits: ensemble.Entropy(),
	}
	if model, err := catalog.Parse(c.Model); err == nil { // a guest's may have no name
		row.ModelBits = model.Bits(describe.SizeOf(st.Shape, st.count), row.EntropyBits)
	}
	if t.refusal != nil {
		row.Skipped = t.refusal.Error()
		return row
	}
	row.Trials, row.Result = int(t.queries), t.result(st.count, st.Shape.Length)
	return row
}
