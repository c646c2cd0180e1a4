package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/props/theory"
)

// Uniform is the Set of a row that was measured on uniform random sets.
const Uniform = "uniform"

// A Row is one contender at one point of a sweep. Its JSON form is a saved
// format: fields may be added, but none is renamed or changes its meaning.
type Row struct {
	Model    string `json:"model"`
	Impl     string `json:"impl"`
	Set      string `json:"set"`
	Alphabet int    `json:"alphabet"`
	Length   int    `json:"length"`
	Count    int    `json:"count"`
	Erased   int    `json:"erased"`
	Flipped  int    `json:"flipped"`
	Seed     uint64 `json:"seed"`
	Trials   int    `json:"trials"` // the queries that were scored; for a skipped row, those asked for
	Sets     int    `json:"sets"`   // over which the trials were spread

	// A row has a Result, or else the reason why the contender was skipped.
	*Result
	Skipped string `json:"skipped,omitempty"`

	// MLError is the floor: the least mean error that a memory can have. Under flips it is that of
	// a decoder that is told their exact number, and nil when the sets are too large to scan.
	MLError  *theory.Number `json:"ml_error,omitempty"`
	MLMethod Method         `json:"ml_method,omitempty"`

	EntropyBits float64 `json:"entropy_bits"`         // H = log₂C(Aⁿ, m)
	ModelBits   float64 `json:"model_bits,omitempty"` // by formula; 0 for a model that the catalog does not know
}

// A Result is what was measured.
type Result struct {
	Error float64 `json:"error"` // the share of answers that were not the word sent
	Low   float64 `json:"low"`   // of its 95% interval
	High  float64 `json:"high"`
	Exact bool    `json:"exact"` // the memory answered every query that the channel can make

	// ErrorMethod is Enumerated or Simulated. A saved row may lack it, and if such a
	// row is Exact, its Error is the ML floor and not a measurement.
	ErrorMethod Method `json:"error_method,omitempty"`

	SymbolError   float64 `json:"symbol_error"` // the share of all symbols that came back wrong
	Bytes         int     `json:"bytes"`        // held, on average over the sets
	NanosPerQuery float64 `json:"ns_per_query"` // one query at a time, while other cores are busy
}

// Rows are the results of one sweep or several.
type Rows []Row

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

// Label returns the model, and its implementation unless that is DefaultImpl.
func (r Row) Label() string { return Contender{Model: r.Model, Impl: r.Impl}.label() }

// Read returns the rows of UTF-8 JSON lines, as mlam eval --json prints them. It
// passes over blank lines and unknown fields, and an error names the line.
func Read(r io.Reader) (rows Rows, err error) {
	scanner, line := bufio.NewScanner(r), 1
	for ; scanner.Scan(); line++ {
		// Files that were concatenated may each have begun with a byte-order mark.
		if text := bytes.Trim(scanner.Bytes(), "\uFEFF \t"); len(text) > 0 {
			row, err := parseRow(text)
			if err != nil {
				return nil, fmt.Errorf("line %d: not a row of mlam eval --json: %w", line, err)
			}
			rows = append(rows, row)
		}
	}
	if err := scanner.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return rows, nil
}

func parseRow(text []byte) (row Row, err error) {
	if err := json.Unmarshal(text, &row); err != nil {
		return row, err
	}
	if row.Model == "" || row.Count < 1 || (row.Result == nil) == (row.Skipped == "") {
		return row, errors.New(`want "model", "count", and one of "error" and "skipped"`)
	}
	return row, impls.Shape{Alphabet: row.Alphabet, Length: row.Length}.Validate()
}
