package record

import (
	"fmt"
	"strconv"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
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

	Clock impls.Clock `json:"clock,omitempty"` // that took that time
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
