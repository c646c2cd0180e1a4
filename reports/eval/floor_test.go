package eval

import (
	"math"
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

func TestTheFloorIsGivenOnlyWhereItsRuleIsKnown(t *testing.T) {
	for name, want := range map[string]struct{ uniform, digits Method }{
		"mask:50%":         {uniform: Equation, digits: Enumerated},
		"blank:50%":        {uniform: Equation, digits: Enumerated},
		"block:7x7":        {uniform: Equation, digits: Enumerated},
		"mask:50%+erase:9": {uniform: Simulated, digits: Simulated},
		"noise:0.2":        {uniform: Simulated, digits: Simulated},
		"erase:9+drop:9":   {uniform: Simulated, digits: Simulated},
		"flip:9+erase:9":   {},
		"unseen+erase:9":   {},
	} {
		channel := fixtures.MustParseChannel(name).ForImages(fixtures.DigitSide)
		sweep := Sweep{Set: fixtures.Digits(), Channels: []fixtures.Channel{channel}, Contenders: Models("nearest"), Trials: 300}
		digits := run(t, sweep)[0]
		sweep.Set, sweep.Shape, sweep.Counts = nil, sweep.Set.Shape(), []int{10}
		if uniform := run(t, sweep)[0]; uniform.MLMethod != want.uniform || digits.MLMethod != want.digits || digits.Channel != name {
			t.Errorf("%s: got %q and %q, want %+v", digits.Channel, uniform.MLMethod, digits.MLMethod, want)
		}
		if digits.MLError == nil {
			continue
		}
		floor := digits.MLError.Float64()
		if floor > digits.High+1e-12 || channel.OnlyErases() && math.Abs(floor-digits.Error) > 1e-12 {
			t.Errorf("%s: nearest has %+v beside a floor of %v", name, digits.Result, floor)
		}
	}
}

// A query of one noisy bit cannot outweigh odds of 9 to 1, unless the noise is below 0.1.
func TestTheFloorWeighsTheWords(t *testing.T) {
	set, err := impls.NewSet(shape(2, 1), []impls.Word{{0}, {1}}, []float64{1, 9})
	if err != nil {
		t.Fatal(err)
	}
	rows := run(t, Sweep{Set: set, Channels: channels("noise:0.03", "noise:0.3", "noise:0.97"), Contenders: Models("nearest")})
	for i, want := range []float64{0.03, 0.1, 0.03} {
		if got := rows[i].MLError.Float64(); math.Abs(got-want) > 0.015 {
			t.Errorf("%s: the floor is %v, want %v", rows[i].Channel, got, want)
		}
	}
}
