package cli

import (
	"testing"
)

func TestAmountList(t *testing.T) {
	for text, want := range map[string]string{
		"1..3": "1,2,3", "10%,12.5%,4": "10%,12.5%,4", "0..20:10%": "0%,10%,20%", "10%..30%:10%": "10%,20%,30%",
		"": "", "%": "", "1.5": "", "-1%": "", "1%+flip:1": "",
	} {
		var list amountList
		got := ""
		if list.Set(text) == nil {
			got = list.String()
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestAPercentageIsTheCountThatItComesTo(t *testing.T) {
	rows := evalRows(t, "--alphabet 2 --length 40,80 --count 8 --flipped 10%,8 --model hopfield")
	if len(rows) != 4 || rows[0].Flipped != 4 || rows[2].Channel != "flip:10%" || rows[2].SymbolError != rows[3].SymbolError {
		t.Errorf("got\n%s", rows.Text())
	}
}

func TestABasinEndsInInvertedPatterns(t *testing.T) {
	rows := evalRows(t, "--alphabet 2 --length 256 --count 8 --flipped 10%,50%,90% --model hopfield")
	if rows[0].Overlap != 1 || rows[1].Error < 0.9 || rows[2].Inverted != 1 || rows[2].Overlap != -1 {
		t.Errorf("got\n%s", rows.Text())
	}
}

func TestCorrelatedPatternsDefeatOnlyHebbsRule(t *testing.T) {
	rows := evalRows(t, "--set correlated:0.3 --length 128 --count 16 --flipped 10% --model hopfield --model hopfield:rule=projection")
	if rows[0].Error < 0.5 || rows[1].Error > 0.1 || rows[0].EntropyBits != 0 {
		t.Errorf("got\n%s", rows.Text())
	}
}

func TestAMaskOrABlockIsHarderThanScatteredErasures(t *testing.T) {
	rows := evalRows(t, "--words digits --channel erase:50% --channel mask:50% --channel block:8x4 --model ml --trials 2000")
	for _, r := range rows[1:] {
		if !r.Exact || r.Error < rows[0].High {
			t.Errorf("got\n%s", rows.Text())
		}
	}
}
