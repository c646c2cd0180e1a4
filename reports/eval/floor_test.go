package eval

import (
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

func TestTheOutputSaysWhatTheFloorIsTold(t *testing.T) {
	const note, legend = "told the exact number of flipped symbols. The models are not", "told the flip count"
	for channel, want := range map[fixtures.Channel]bool{{Flipped: 128}: true, {Erased: 3, Flipped: 1}: true, {Erased: 128}: false} {
		rows := run(t, Sweep{
			Shape: impls.Shape{Alphabet: 2, Length: 256}, Counts: []int{10, 20},
			Channels: []fixtures.Channel{channel}, Contenders: Models("nearest"), Trials: 50,
		})
		for output, phrase := range map[string]string{rows.Text(): note, rows.Markdown(): note, string(rows.Figures()[0].SVG): legend} {
			if strings.Contains(output, phrase) != want {
				t.Errorf("%+v: having %q should be %v in\n%s", channel, phrase, want, output)
			}
		}
	}
}
