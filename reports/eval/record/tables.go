package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// Text returns the rows for a terminal: a table for each set and shape.
func (rows Rows) Text() string {
	return rows.sections("%s\n\n%s\n", "%s\n", table.Printable, (*table.Table).Text)
}

// Markdown returns what Text does, as Markdown.
func (rows Rows) Markdown() string {
	return rows.sections("**%s**\n\n%s\n", "- %s\n", table.EscapeMarkdown, (*table.Table).Markdown)
}

func (rows Rows) sections(bodyFormat, noteFormat string, escape func(string) string, write func(*table.Table) string) string {
	var text strings.Builder
	for i, group := range table.GroupBy(rows, Row.subject) {
		if i > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, bodyFormat, escape(group.heading()), write(group.table()))
		for _, note := range group.notes() {
			fmt.Fprintf(&text, noteFormat, escape(note))
		}
	}
	return text.String()
}

// CSV returns the fields of each row, under their JSON names.
func (rows Rows) CSV() string {
	t := table.New("model", "impl", "set", "alphabet", "length", "count", "erased", "flipped", "seed", "trials", "sets",
		"ml_error", "ml_method", "entropy_bits", "model_bits", "skipped",
		"error", "low", "high", "exact", "symbol_error", "bytes", "ns_per_query", "error_method",
		"channel", "subset_of", "entropy_is_bound", "other_word", "inverted", "spurious", "no_answer", "overlap")
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', 10, 64) }
	for _, r := range rows {
		cells := []string{
			r.Model, r.Impl, r.Set, strconv.Itoa(r.Alphabet), strconv.Itoa(r.Length), strconv.Itoa(r.Count),
			strconv.Itoa(r.Erased), strconv.Itoa(r.Flipped), strconv.FormatUint(r.Seed, 10), strconv.Itoa(r.Trials), strconv.Itoa(r.Sets),
			r.floorText(10), string(r.MLMethod), number(r.EntropyBits), number(r.ModelBits), r.Skipped,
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
			cells = append(cells, number(r.OtherWord), number(r.Inverted), number(r.Spurious), number(r.NoAnswer), number(r.Overlap))
		}
		t.Add(cells...)
	}
	return t.CSV()
}

func (r Row) subject() string {
	return strings.TrimSuffix(fmt.Sprintf("%s, A=%d, n=%d, %s", r.Set, r.Alphabet, r.Length, r.otherChannel()), ", ")
}

func (r Row) floorText(digits int) string {
	if r.MLError == nil {
		return ""
	}
	return r.MLError.Text(digits)
}

// A parameter is a column if rows differ in it, and else part of their heading.
type parameter struct {
	name string
	of   func(Row) uint64
}

var (
	byCount    = parameter{"count", func(r Row) uint64 { return uint64(r.Count) }}
	byErased   = parameter{"erased", func(r Row) uint64 { return uint64(r.Erased) }}
	byFlipped  = parameter{"flipped", func(r Row) uint64 { return uint64(r.Flipped) }}
	parameters = []parameter{
		byCount, byErased, byFlipped,
		{"trials", func(r Row) uint64 { return uint64(r.Trials) }},
		{"seed", func(r Row) uint64 { return r.Seed }},
	}
)

func (rows Rows) differIn(p parameter) bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return p.of(r) != p.of(rows[0]) })
}

// setting returns the subject and those of the parameters that are not 0.
func (r Row) setting(parameters []parameter) string {
	parts := []string{r.subject()}
	for _, p := range parameters {
		if p.of(r) != 0 {
			parts = append(parts, fmt.Sprint(p.name, " ", p.of(r)))
		}
	}
	return strings.Join(parts, ", ")
}

func (rows Rows) heading() string {
	return rows[0].setting(slices.DeleteFunc(slices.Clone(parameters), rows.differIn))
}

func (rows Rows) table() *table.Table {
	varying := slices.DeleteFunc(slices.Clone(parameters), func(p parameter) bool { return !rows.differIn(p) })
	t := table.New()
	for _, p := range varying {
		t.Header = append(t.Header, p.name)
	}
	t.Header = append(t.Header, "model", "error", "95% interval", "ML floor", "symbol error", "model bits", "bytes", "bytes/H", "time",
		"overlap", "wrong answers")
	for _, r := range rows {
		var cells []string
		for _, p := range varying {
			cells = append(cells, strconv.FormatUint(p.of(r), 10))
		}
		t.Add(append(cells, r.cells()...)...)
	}
	return t
}

func (r Row) cells() []string {
	bits := ""
	if r.ModelBits > 0 {
		bits = wholeBits(r.ModelBits)
	}
	if r.Result == nil {
		return []string{r.Label(), "skipped", "", r.floorText(4), "", bits}
	}
	overEntropy := ""
	if r.EntropyBits > 0 {
		overEntropy = benchfile.FormatValue(r.HeldOverEntropy(), "") + "×"
	}
	return append([]string{
		r.Label(), fmt.Sprintf("%.4g", r.Error), r.Interval(), r.floorText(4), fmt.Sprintf("%.3g", r.SymbolError),
		bits, strconv.Itoa(r.Bytes), overEntropy, benchfile.FormatValue(r.NanosPerQuery/1e9, "sec"),
	}, r.breakdownCells()...)
}

func (r Result) breakdownCells() []string {
	if r.Breakdown == nil {
		return nil
	}
	var kinds []string
	names := []string{"other word", "inverted", "spurious", "no answer"}
	for i, share := range []float64{r.OtherWord, r.Inverted, r.Spurious, r.NoAnswer} {
		if share > 0 {
			kinds = append(kinds, fmt.Sprintf("%s %.3g", names[i], share))
		}
	}
	return []string{fmt.Sprintf("%.3f", r.Overlap), strings.Join(kinds, ", ")}
}

func wholeBits(bits float64) string { return strconv.FormatFloat(bits, 'f', 0, 64) }

// Interval returns the error's 95% interval as text, or "exact".
func (r Result) Interval() string {
	if r.Exact {
		return "exact"
	}
	return fmt.Sprintf("%s to %s", bound(r.Low), bound(r.High))
}

// bound keeps three digits, and more where those would round up to 1.
func bound(x float64) string {
	if x > 0.999 {
		return fmt.Sprintf("%.6g", x)
	}
	return fmt.Sprintf("%.3g", x)
}

// HeldOverEntropy returns the size that the memory held as a multiple of H. The row must have a Result.
func (r Row) HeldOverEntropy() float64 { return 8 * float64(r.Bytes) / r.EntropyBits }

var floorNotes = map[Method]string{
	Equation:   "The ML floor is equation (2).",
	Enumerated: "The ML floor is exact for this set.",
	Simulated:  "The ML floor is the ML rule's error on the same queries.",
	"":         "The ML floor is left out where its rule is not known for the channel, or the sets are too large to scan.",
}

func (r Row) floorKnowsFlips() bool { return r.Flipped > 0 && r.MLError != nil }

func (rows Rows) notes() []string {
	notes := []string{"The queries are stored words, damaged: this is recall, not accuracy on new data."}
	if rows[0].channel().Unseen() {
		notes[0] = "The words sent were never stored, so the error is the share that were falsely accepted."
	}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Result != nil && r.Exact && r.ErrorMethod == Enumerated }) {
		notes = append(notes, "In an exact row the memory answered every word under every pattern of damage: those are its trials.")
	}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Result != nil && r.Exact && r.ErrorMethod == "" }) {
		notes = append(notes, "An exact row that was saved without error_method shows the ML floor, not a measured error: run it again.")
	}
	switch {
	case rows.differIn(byCount) || rows[0].EntropyBits == 0:
	case rows[0].EntropyIsBound:
		notes = append(notes, fmt.Sprintf("H, the entropy of uniform sets of this size, is %s bits: an upper bound for these words.",
			wholeBits(rows[0].EntropyBits)))
	default:
		notes = append(notes, fmt.Sprintf("H, the entropy of a set of this size, is %s bits.", wholeBits(rows[0].EntropyBits)))
	}
	for _, group := range table.GroupBy(rows, func(r Row) string { return string(r.MLMethod) }) {
		notes = append(notes, floorNotes[group[0].MLMethod])
	}
	if slices.ContainsFunc(rows, Row.floorKnowsFlips) {
		notes = append(notes, "Under flips the floor's decoder is told the exact number of flipped symbols. The models are not, "+
			"so even the best may stay above it.")
	}
	for _, group := range table.GroupBy(rows, func(r Row) string { return r.Label() + r.Skipped }) {
		if r := group[0]; r.Skipped != "" {
			notes = append(notes, fmt.Sprintf("%s is skipped: %s.", r.Label(), r.Skipped))
		}
	}
	return notes
}
