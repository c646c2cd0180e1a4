package verdict

import "github.com/mlam/mlam/reports/internal/shared/change"

// A Record is a Row as --json prints it. Changes are fractions of the base
// value, and are null where they are infinite.
type Record struct {
	Package string  `json:"package"`
	Name    string  `json:"name"`
	Unit    string  `json:"unit,omitempty"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	*Metric         // nil unless both sides have samples

	// Inconclusive marks a row that is no regression, yet keeps the comparison from passing.
	Inconclusive bool `json:"inconclusive,omitempty"`
}

// A Metric is the figures of a Record.
type Metric struct {
	Base    float64  `json:"base"`
	Head    float64  `json:"head"`
	Change  *float64 `json:"change"`
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	P       *float64 `json:"p"` // before the correction; null if compared as values
	Samples int      `json:"samples"`
}

// Records returns every row.
func (c *Comparison) Records() []Record {
	records := make([]Record, len(c.Rows))
	for i, r := range c.Rows {
		records[i] = Record{Package: r.Package, Name: r.Name, Unit: r.Unit, Verdict: r.Verdict, Reason: r.Reason, Inconclusive: r.Inconclusive}
		if r.Samples == 0 {
			continue
		}
		records[i].Metric = &Metric{
			Base: r.Base, Head: r.Head, Samples: r.Samples,
			Change: change.Finite(r.Change.Center), Low: change.Finite(r.Change.Low), High: change.Finite(r.Change.High),
		}
		if !r.Exact {
			records[i].P = &r.Change.P
		}
	}
	return records
}
