package record

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A CapacityRow is the most words that one contender holds at a target error. Its JSON form
// is a saved format, as a Row's is, and fields of the same name mean the same.
type CapacityRow struct {
	Model      string  `json:"model"`
	Impl       string  `json:"impl"`
	ImplChosen bool    `json:"impl_chosen,omitempty"`
	Set        string  `json:"set"`
	SubsetOf   int     `json:"subset_of,omitempty"`
	Alphabet   int     `json:"alphabet"`
	Length     int     `json:"length"`
	Channel    string  `json:"channel"`
	Target     float64 `json:"target"`
	Seed       uint64  `json:"seed"`
	Trials     int64   `json:"trials"` // the queries of the whole search
	Sets       int64   `json:"sets"`   // that it stored

	// A row has an Estimate, or else the reason why the contender was skipped.
	*Estimate
	Skipped string `json:"skipped,omitempty"`

	// MLCapacity is the most that any memory holds, by equation (2). It is nil where that does not apply.
	MLCapacity *theory.Number `json:"ml_capacity,omitempty"`

	// LawCapacity is what the model's known Law gives, if it has one here.
	LawCapacity *theory.Number `json:"law_capacity,omitempty"`
	Law         string         `json:"law,omitempty"`
}

// An Estimate is a capacity, and what the memory costs when it holds so many words.
type Estimate struct {
	Capacity int  `json:"capacity"` // 0 if the contender misses the target with any number of words
	Low      int  `json:"low"`      // of its 95% interval
	High     *int `json:"high"`     // nil if the interval reaches the most words that could be tried
	AtLeast  bool `json:"at_least"` // the Capacity is that most

	// Limit says why High is nil, or else why the interval is wider than was asked for.
	Limit string `json:"limit,omitempty"`

	// Each of these is 0 where it is not known, and at a Capacity of 0.
	EntropyBits    float64 `json:"entropy_bits,omitempty"` // of the kind of set, so never of a user's words
	ModelBits      float64 `json:"model_bits,omitempty"`
	Efficiency     float64 `json:"efficiency,omitempty"` // EntropyBits over ModelBits
	WordsPerNeuron float64 `json:"words_per_neuron,omitempty"`
	Bytes          int     `json:"bytes,omitempty"`
	NanosPerQuery  float64 `json:"ns_per_query,omitempty"` // in a batch
}

// CapacityRows are the results of one search or several.
type CapacityRows []CapacityRow

// Label is as a Row's.
func (r CapacityRow) Label() string {
	return Row{Model: r.Model, Impl: r.Impl, ImplChosen: r.ImplChosen}.Label()
}

// Words returns the capacity as text.
func (e Estimate) Words() string {
	if e.AtLeast {
		return fmt.Sprint("at least ", e.Capacity)
	}
	return strconv.Itoa(e.Capacity)
}

// Interval returns the capacity's 95% interval as text.
func (e Estimate) Interval() string {
	if e.High == nil {
		return fmt.Sprint(e.Low, " or more")
	}
	return fmt.Sprint(e.Low, " to ", *e.High)
}

// Text returns the rows for a terminal: a table for each kind of set, channel and target.
func (rows CapacityRows) Text() string {
	var sections []string
	for _, group := range table.GroupBy(rows, CapacityRow.task) {
		t := table.New("A", "n", "model", "capacity", "95% interval", "law", "words a neuron", "model bits", "efficiency", "bytes", "time")
		for _, r := range group {
			t.Add(r.cells()...)
		}
		text := table.Printable(group[0].task()) + "\n\n" + t.Text() + "\n"
		for _, same := range table.GroupBy(group, CapacityRow.notes) {
			text += same[0].notes()
		}
		sections = append(sections, text)
	}
	return strings.Join(sections, "\n")
}

func (r CapacityRow) task() string {
	return fmt.Sprintf("%s, %s, word error at most %v", r.Set, r.Channel, r.Target)
}

func (r CapacityRow) cells() []string {
	cells := []string{strconv.Itoa(r.Alphabet), strconv.Itoa(r.Length), r.Label()}
	if r.Estimate == nil {
		return append(cells, "skipped")
	}
	law := ""
	if r.LawCapacity != nil {
		law = r.LawCapacity.Text(4)
	}
	cells = append(cells, r.Words(), r.Interval(), law)
	if r.Capacity == 0 {
		return cells
	}
	known := func(format string, x float64) string {
		if x == 0 {
			return ""
		}
		return fmt.Sprintf(format, x)
	}
	return append(cells, known("%.3g", r.WordsPerNeuron), known("%.0f", r.ModelBits), known("%.3g", r.Efficiency),
		strconv.Itoa(r.Bytes), benchfile.FormatValue(r.NanosPerQuery/1e9, "sec"))
}

func (r CapacityRow) notes() (lines string) {
	if r.Law != "" {
		lines = table.Printable(fmt.Sprintf("The law for %s is %s.", r.Label(), r.Law)) + "\n"
	}
	if r.Estimate == nil {
		return lines + table.Printable(fmt.Sprintf("%s is skipped: %s.", r.Label(), r.Skipped)) + "\n"
	}
	if r.Limit != "" {
		lines += table.Printable(fmt.Sprintf("The search for %s at A=%d, n=%d stopped: %s.", r.Label(), r.Alphabet, r.Length, r.Limit)) + "\n"
	}
	return lines
}
