// Package record holds what package eval has measured: rows, their saved form, and
// their tables and figures. It measures nothing, and eval draws nothing.
package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

// Uniform is the Set of a row that was measured on uniform random sets.
const Uniform = "uniform"

// DefaultImpl is the implementation that a Label leaves out.
const DefaultImpl = "bitpacked"

// A Method is how a row's error or ML floor was found.
type Method string

// The methods.
const (
	Equation   Method = "equation"   // equation (2), for random sets under erasures
	Enumerated Method = "enumerated" // every erased form of every word of a fixed set
	Simulated  Method = "simulated"  // on the row's sample of queries
)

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

// Label returns the model, and its implementation unless that is DefaultImpl.
func (r Row) Label() string {
	if r.Impl == "" || r.Impl == DefaultImpl {
		return r.Model
	}
	return r.Model + "/" + r.Impl
}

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
