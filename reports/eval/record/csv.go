package record

import (
	"strconv"

	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

const csvDigits = 10

func number(x float64) string { return strconv.FormatFloat(x, 'g', csvDigits, 64) }

func optionalNumber(x *theory.Number) string {
	if x == nil {
		return ""
	}
	return x.Text(csvDigits)
}

// CSV returns the fields of each row, under their JSON names.
func (rows Rows) CSV() string {
	t := table.New("model", "impl", "set", "alphabet", "length", "count", "erased", "flipped", "seed", "trials", "sets",
		"ml_error", "ml_method", "entropy_bits", "model_bits", "skipped",
		"error", "low", "high", "exact", "symbol_error", "bytes", "ns_per_query", "error_method",
		"channel", "subset_of", "entropy_is_bound", "other_word", "inverted", "spurious", "no_answer", "overlap", "clock")
	for _, r := range rows {
		cells := []string{
			r.Model, r.Impl, r.Set, strconv.Itoa(r.Alphabet), strconv.Itoa(r.Length), strconv.Itoa(r.Count),
			strconv.Itoa(r.Erased), strconv.Itoa(r.Flipped), strconv.FormatUint(r.Seed, 10), strconv.Itoa(r.Trials), strconv.Itoa(r.Sets),
			optionalNumber(r.MLError), string(r.MLMethod), number(r.EntropyBits), number(r.ModelBits), r.Skipped,
		}
		measured := make([]string, 8)
		if r.Result != nil {
			measured = []string{
				number(r.Error), number(r.Low), number(r.High), strconv.FormatBool(r.Exact),
				number(r.SymbolError), strconv.Itoa(r.Bytes), number(r.NanosPerQuery), string(r.ErrorMethod),
			}
		}
		cells = append(append(cells, measured...), r.Channel, strconv.Itoa(r.SubsetOf), strconv.FormatBool(r.EntropyIsBound))
		if r.Result != nil && r.Breakdown != nil {
			cells = append(cells, number(r.OtherWord), number(r.Inverted), number(r.Spurious), number(r.NoAnswer), number(r.Overlap),
				string(r.Clock))
		}
		t.Add(cells...)
	}
	return t.CSV()
}

// CSV returns the fields of each row, under their JSON names.
func (rows CapacityRows) CSV() string {
	t := table.New("model", "impl", "set", "subset_of", "alphabet", "length", "channel", "target", "seed", "trials", "sets",
		"ml_capacity", "law_capacity", "law", "skipped",
		"capacity", "low", "high", "at_least", "limit", "entropy_bits", "model_bits", "efficiency", "words_per_neuron", "bytes",
		"ns_per_query", "clock")
	for _, r := range rows {
		cells := []string{
			r.Model, r.Impl, r.Set, strconv.Itoa(r.SubsetOf), strconv.Itoa(r.Alphabet), strconv.Itoa(r.Length), r.Channel, number(r.Target),
			strconv.FormatUint(r.Seed, 10), strconv.FormatInt(r.Trials, 10), strconv.FormatInt(r.Sets, 10),
			optionalNumber(r.MLCapacity), optionalNumber(r.LawCapacity), r.Law, r.Skipped,
		}
		if r.Estimate != nil {
			high := ""
			if r.High != nil {
				high = strconv.Itoa(*r.High)
			}
			cells = append(cells, strconv.Itoa(r.Capacity), strconv.Itoa(r.Low), high, strconv.FormatBool(r.AtLeast), r.Limit,
				number(r.EntropyBits), number(r.ModelBits), number(r.Efficiency), number(r.WordsPerNeuron),
				strconv.Itoa(r.Bytes), number(r.NanosPerQuery), string(r.Clock))
		}
		t.Add(cells...)
	}
	return t.CSV()
}
