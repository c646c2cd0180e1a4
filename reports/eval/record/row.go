// Package record holds what package eval has measured: rows, their saved form, and
// their tables and figures. It measures nothing, and eval draws nothing.
package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/mlam/mlam/fixtures"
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
	Model      string `json:"model"`
	Impl       string `json:"impl"`
	ImplChosen bool   `json:"impl_chosen,omitempty"` // as the quickest for this row, and not by name

	Set      string `json:"set"`                 // a kind of random set, or the name of the user's words
	SubsetOf int    `json:"subset_of,omitempty"` // how many of those there are, if random subsets were stored
	Alphabet int    `json:"alphabet"`
	Length   int    `json:"length"`
	Count    int    `json:"count"`

	// Channel is its whole name. Erased and Flipped count the random erasures and flips that it begins with.
	Channel string `json:"channel"`
	Erased  int    `json:"erased"`
	Flipped int    `json:"flipped"`

	Seed   uint64 `json:"seed"`
	Trials int    `json:"trials"` // the queries that were scored; for a skipped row, those asked for
	Sets   int    `json:"sets"`   // over which the trials were spread

	// A row has a Result, or else the reason why the contender was skipped.
	*Result
	Skipped string `json:"skipped,omitempty"`

	// MLError is the floor: the least mean error that a memory can have, which is that of a decoder that is
	// told the channel. It is nil where that decoder is not known, or the sets are too large for it to scan.
	MLError  *theory.Number `json:"ml_error,omitempty"`
	MLMethod Method         `json:"ml_method,omitempty"`

	// EntropyBits is H for the kind of set, or 0 if that is not known. For a user's words
	// it is log₂C(Aⁿ, m), as for uniform sets, which is then only an upper bound.
	EntropyBits    float64 `json:"entropy_bits,omitempty"`
	EntropyIsBound bool    `json:"entropy_is_bound,omitempty"`

	ModelBits float64 `json:"model_bits,omitempty"` // by formula; 0 if there is none, or it needs an H that is not known
}

// A Result is what was measured.
type Result struct {
	Error float64 `json:"error"` // the share of answers that were not the word sent; under unseen, of words accepted
	Low   float64 `json:"low"`   // of its 95% interval
	High  float64 `json:"high"`
	Exact bool    `json:"exact"` // the memory answered every query that the channel can make

	// ErrorMethod is Enumerated or Simulated. A saved row may lack it, and if such a
	// row is Exact, its Error is the ML floor and not a measurement.
	ErrorMethod Method `json:"error_method,omitempty"`

	SymbolError   float64 `json:"symbol_error"`      // the share of all symbols that came back wrong
	Bytes         int     `json:"bytes"`             // held, on average over the sets; 0 if the memory does not say
	NanosPerQuery float64 `json:"ns_per_query"`      // while other cores are busy
	Batched       bool    `json:"batched,omitempty"` // that time is of a query in a batch, and not of one alone

	Clock impls.Clock `json:"clock,omitempty"` // that took the time; a saved row without one used the wall clock

	*Breakdown // a saved row may lack it

	Examples *Examples `json:"-"` // if the words are images
}

// Examples are a few images that were sent, the queries that the channel made of them, and a memory's answers.
type Examples struct {
	Width                  int
	Sent, Queries, Answers []impls.Word
}

// A Breakdown tells wrong answers apart. Its first four fields are shares of all queries, and add up to the error.
type Breakdown struct {
	OtherWord float64 `json:"other_word"` // a stored word, but not the one sent
	Inverted  float64 `json:"inverted"`   // a stored word with every bit flipped
	Spurious  float64 `json:"spurious"`   // any other whole word
	NoAnswer  float64 `json:"no_answer"`  // no match, no fixed point, or a symbol left erased

	// Overlap is that of the answers with the words sent: the mean over all symbols of 1 where right, 0 where
	// erased and -1/(A-1) where wrong. For binary words that is Σᵢ ξᵢSᵢ/N.
	Overlap float64 `json:"overlap"`
}

// Rows are the results of one sweep or several.
type Rows []Row

// Label returns the model, and its implementation if that was named and is not DefaultImpl.
func (r Row) Label() string {
	if r.ImplChosen || r.Impl == "" || r.Impl == DefaultImpl {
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
	if row.Channel == "" { // such a row knew no other channels or kinds of set
		row.Channel, row.EntropyIsBound = fixtures.Channel{Erased: row.Erased, Flipped: row.Flipped}.String(), row.Set != Uniform
	}
	if row.Result != nil && row.Clock == "" {
		row.Clock = impls.WallClock
	}
	return row, impls.Shape{Alphabet: row.Alphabet, Length: row.Length}.Validate()
}

// HeldOverEntropy returns the size that the memory held as a multiple of H. The row must have a Result.
func (r Row) HeldOverEntropy() float64 { return 8 * float64(r.Bytes) / r.EntropyBits }

// Interval returns the error's 95% interval as text, or "exact".
func (r Result) Interval() string {
	return r.interval(decimalsFor([]float64{cmp.Or(r.Error, r.High)}))
}

// interval rounds the ends outwards, so that they never meet.
func (r Result) interval(decimals int) string {
	if r.Exact {
		return "exact"
	}
	unit := math.Pow10(decimals)
	return fmt.Sprintf("%.*f to %.*f", decimals, math.Floor(r.Low*unit)/unit, decimals, math.Ceil(r.High*unit)/unit)
}
