package record

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// Text returns the rows for a terminal: a table for each kind of set.
func (rows Rows) Text() string { return plainText.write(rows.sections()) }

// Markdown returns what Text does, as Markdown.
func (rows Rows) Markdown() string { return markdown.write(rows.sections()) }

// LaTeX returns the tables of Text as tabulars, with their headings and notes as comments.
func (rows Rows) LaTeX() string { return latex.write(rows.sections()) }

func numeric[R Row | CapacityRow](name, phrase, label string, value func(R) int) parameter[R] {
	return parameter[R]{name: name, phrase: phrase, label: label, value: value, text: func(r R) string { return strconv.Itoa(value(r)) }}
}

var (
	bySet      = parameter[Row]{name: "set", phrase: "%s", text: func(r Row) string { return r.Set }}
	byAlphabet = numeric("A", "A=%s", alphabetLabel, func(r Row) int { return r.Alphabet })
	byLength   = numeric("n", "n=%s", lengthLabel, func(r Row) int { return r.Length })
	byCount    = numeric("count", "count %s", "stored words, m", func(r Row) int { return r.Count })
	byErased   = parameter[Row]{
		name: "erased", phrase: "erased %s", text: func(r Row) string { return r.damage().erased },
		label: "erased symbols, r", value: func(r Row) int { return r.Erased },
	}
	byFlipped = parameter[Row]{
		name: "flipped", phrase: "flipped %s", text: func(r Row) string { return r.damage().flipped },
		label: "flipped symbols", value: func(r Row) int { return r.Flipped },
	}
	byChannel = parameter[Row]{name: "channel", phrase: "%s", text: func(r Row) string { return r.damage().other }}
	byTrials  = numeric("trials", "trials %s", "", func(r Row) int { return r.Trials })
	bySeed    = parameter[Row]{name: "seed", phrase: "seed %s", text: func(r Row) string { return seedText(r.Seed) }}
)

const alphabetLabel, lengthLabel = "alphabet size, A", "word length, n"

func seedText(seed uint64) string { return strings.TrimPrefix(strconv.FormatUint(seed, 10), "0") }

// A damage is a channel's name in three parts: the amounts of its leading erasures and flips, and the rest.
type damage struct{ erased, flipped, other string }

func (r Row) damage() (d damage) {
	steps := strings.Split(cmp.Or(r.Channel, fixtures.Channel{Erased: r.Erased, Flipped: r.Flipped}.String()), "+")
	take := func(prefix string) string {
		if len(steps) == 0 || !strings.HasPrefix(steps[0], prefix) {
			return ""
		}
		amount := strings.TrimPrefix(steps[0], prefix)
		steps = steps[1:]
		return amount
	}
	d.erased = take("erase:")
	d.flipped = take("flip:")
	d.other = strings.Join(steps, "+")
	if d.erased == "0" { // which is how a channel that does nothing is named
		d.erased = ""
	}
	return d
}

func (rows Rows) measured() Rows {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Result == nil })
}

func (rows Rows) sections() (sections []section) {
	for _, group := range table.GroupBy(rows, bySet.text) {
		measured := group.measured()
		s := newSection(group, measured, []parameter[Row]{bySet, byAlphabet, byLength, byCount, byErased, byFlipped, byChannel, byTrials, bySeed})
		if s.table != nil {
			measured.addColumns(s.table)
		}
		group.addNotes(&s)
		sections = append(sections, s)
	}
	return sections
}

func (rows Rows) addColumns(t *table.Table) {
	decimals := decimalsFor(each(rows, func(r Row) float64 { return cmp.Or(r.Error, r.High) }))
	share := func(x float64) string { return strconv.FormatFloat(x, 'f', decimals, 64) }
	t.AddColumn("model", each(rows, Row.Label))
	t.AddColumn("error", each(rows, func(r Row) string { return share(r.Error) }))
	t.AddColumn("95% interval", each(rows, func(r Row) string { return r.interval(decimals) }))
	t.AddColumn("ML floor", each(rows, func(r Row) string {
		switch {
		case r.MLError == nil:
			return ""
		case share(r.MLError.Float64()) == share(0) && r.MLError.Text(1) != "0":
			return r.MLError.Text(2)
		}
		return share(r.MLError.Float64())
	}))
	t.AddColumn("symbol error", each(rows, func(r Row) string { return share(r.SymbolError) }))
	t.AddColumn("overlap", each(rows, func(r Row) string {
		if r.Breakdown == nil {
			return ""
		}
		return fmt.Sprintf("%.3f", r.Overlap)
	}))
	t.AddColumn("model bits", each(rows, func(r Row) string { return whole(r.ModelBits) }))
	t.AddColumn("bytes", each(rows, func(r Row) string { return whole(float64(r.Bytes)) }))
	t.AddColumn("time", column(each(rows, func(r Row) float64 { return r.NanosPerQuery / 1e9 }), benchfile.Time))
	addClocks(t, each(rows, func(r Row) string { return string(r.Clock) }))
	t.AddColumn("wrong answers", each(rows, Row.wrongAnswers))
}

// addClocks says which clock took each time, unless all are by the wall clock.
func addClocks(t *table.Table, clocks []string) {
	if slices.Contains(clocks, string(impls.OwnClock)) {
		t.AddColumn("clock", clocks)
	}
}

// decimalsFor returns how many give the least of some shares two digits, within limits.
func decimalsFor(shares []float64) int {
	const fewest, most = 3, 10
	decimals := fewest
	for _, share := range shares {
		if share > 0 {
			decimals = max(decimals, 1-int(math.Floor(math.Log10(share))))
		}
	}
	return min(decimals, most)
}

// whole writes a size, of which 0 stands for one that is not known.
func whole(size float64) string {
	return strings.TrimPrefix(strconv.FormatFloat(size, 'f', 0, 64), "0")
}

// column writes values of which 0 stands for one that is not known.
func column(values []float64, unit string) []string {
	cells := benchfile.FormatColumn(values, unit)
	for i, value := range values {
		if value == 0 {
			cells[i] = ""
		}
	}
	return cells
}

// wrongAnswers names the kinds, with their shares if there are several.
func (r Row) wrongAnswers() string {
	if r.Breakdown == nil {
		return ""
	}
	var kinds []string
	names := []string{"other word", "inverted", "spurious", "no answer"}
	for i, share := range []float64{r.OtherWord, r.Inverted, r.Spurious, r.NoAnswer} {
		percent := math.Round(100 * share / r.Error)
		if percent == 100 {
			return names[i]
		}
		if percent > 0 {
			kinds = append(kinds, fmt.Sprintf("%s %.0f%%", names[i], percent))
		}
	}
	return cmp.Or(strings.Join(kinds, ", "), "none")
}

var floorNotes = map[Method]string{
	Equation:   "The ML floor is equation (2).",
	Enumerated: "The ML floor is exact for this set.",
	Simulated:  "The ML floor is the ML rule's error on the same queries.",
	"":         "The ML floor is left out where its rule is not known for the channel, or the sets are too large to scan.",
}

func (r Row) floorKnowsFlips() bool { return r.Flipped > 0 && r.MLError != nil }

func (r Row) sendsUnseen() bool {
	channel, _ := fixtures.ParseChannel(r.Channel) // a later version may have written the name
	return channel.Unseen()
}

func (rows Rows) addNotes(s *section) {
	for _, r := range rows {
		if r.sendsUnseen() {
			s.addNote("Under unseen the words sent were never stored, so the error is the share that were falsely accepted.")
		} else {
			s.addNote("The queries are stored words, damaged: this is recall, not accuracy on new data.")
		}
	}
	for _, r := range rows.measured() {
		if r.Exact && r.ErrorMethod == "" {
			s.addNote("An exact row that was saved without error_method shows the ML floor, not a measured error: run it again.")
		} else if r.Exact {
			s.addNote("In an exact row the memory answered every word under every pattern of damage: those are its trials.")
		}
	}
	switch entropy := rows[0].EntropyBits; {
	case entropy == 0 || slices.ContainsFunc(rows, func(r Row) bool { return r.EntropyBits != entropy }):
	case rows[0].EntropyIsBound:
		s.addNote("H, the entropy of uniform sets of this size, is %.0f bits: an upper bound for these words.", entropy)
	default:
		s.addNote("H, the entropy of a set of this size, is %.0f bits.", entropy)
	}
	for _, r := range rows {
		s.addNote("%s", floorNotes[r.MLMethod])
	}
	if slices.ContainsFunc(rows, Row.floorKnowsFlips) {
		s.addNote("Under flips the floor's decoder is told the exact number of flipped symbols. The models are not, " +
			"so even the best may stay above it.")
	}
	for _, r := range rows {
		if r.Skipped != "" {
			s.addNote("%s is skipped: %s.", r.Label(), r.Skipped)
		}
	}
}
