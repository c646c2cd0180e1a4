package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls/catalog"
)

// inUsersFolder moves the test to a folder with a few small data files.
func inUsersFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"counts.txt": "head 1\nheat 5\nheal 3\nox\n",
		"zoo.csv":    "id,name,legs,coat\n1,cat,4,fur\n2,hen,2,\"down, red\"\n3,=x(),4,fur\n4,eel,,skin\n",
		"one.bits":   "1 1 -1 -1\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRecall(t *testing.T) {
	inUsersFolder(t)
	const gapWarning = "zoo.csv: 1 row with gaps is not stored (line 5)\n"
	for _, test := range []struct {
		args, stdin string
		want        result
	}{
		{"english hea?", "", result{0, "head\n", ""}},
		{"counts.txt hea? ?x", "", result{0, "heat\nox\n", ""}},
		{"counts.txt", "\ufeffhea?\r\n\r\nxxxx\r\n?x", result{1, "heat\n-\nox\n", ""}},
		{"counts.txt abc", "", result{1, "-\n", "abc: no stored word has length 3\n"}},
		{"counts.txt --all hea? oo ??", "", result{1, "heat\nheal\nhead\n\n-\n\nox\n", ""}},
		{"counts.txt héad", "", result{1, "-\n", "héad: nothing stored has \"é\" there\n"}},
		{"counts.txt --model nearest héad", "", result{0, "head\n", ""}},
		{"counts.txt --ignore-case --erasure _ H_AL", "", result{0, "heal\n", ""}},
		{"counts.txt --json --all ?x é?", "", result{1, `{"query":"?x",` +
			`"answer":"ox","outcome":"found","model":"ml","impl":"naive","matches":["ox"]}
{"query":"é?","answer":null,"outcome":"no match","model":"ml","matches":[]}
`, "é?: nothing stored has \"é\" there\n"}},
		{"counts.txt", "o?\ncaf\xe9\n", result{2, "ox\n", "mlam recall: stdin:2: byte 0xE9 is not UTF-8: save the file as UTF-8\n"}},
		{
			"zoo.csv --header --columns name,3-4", "id,name,legs,coat\n7,,2,?\n8,?,4,\n9,eel,,\n",
			result{1, "id,name,legs,coat\n7,hen,2,\"down, red\"\n8,'=x(),4,fur\n-\n", gapWarning + "9,eel,,: nothing stored has \"eel\" there\n"},
		},
		{"zoo.csv --header --columns name,3-4 cat,,", "", result{0, "cat,4,fur\n", gapWarning}},
		{"one.bits --model hopfield --trace ++?-", "", result{0, `step  overlap with 1 1 -1 -1  energy  state
0     0.750                   -3      1 1 ? -1
1     1.000                   -6      1 1 -1 -1
2     1.000                   -6      1 1 -1 -1
1 1 -1 -1
`, ""}},
		{"one.bits --model hopfield ++++", "", result{0, "1 1 1 1\n", "++++: cycle: the network did not settle, " +
			"but swings between two states; the answer is its last\n"}},
	} {
		if got := mlam(t, test.stdin, strings.Fields("recall --words "+test.args)...); got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", test.args, got, test.want)
		}
	}
}

func TestRecallTracesCliques(t *testing.T) {
	inUsersFolder(t)
	got := mlam(t, "", "recall", "--words", "counts.txt", "--model", "gbnn", "--trace", "--json", "hea?")
	// Three edges among h, e and a, and three from each of d, l and t; 4 of the 6 neurons are heat's.
	const last = `{"state":"hea[d l t]","overlap":0.6666666666666666,"closest":"heat","energy":-12}]}`
	if !strings.Contains(got.stdout, last) || !strings.Contains(got.stderr, "ambiguous") {
		t.Errorf("got %+v", got)
	}
}

func TestRecallWithEveryImplementation(t *testing.T) {
	inUsersFolder(t)
	recall := func(model, impl string) result {
		return mlam(t, "", "recall", "--words", "one.bits", "--model", model, "--impl", impl, "+?--")
	}
	for _, model := range catalog.Variants() {
		want := recall(model, catalog.Reference) // not every rule learns from a lone word
		if parsed, _ := catalog.Parse(model); parsed.Traits.KeepsWords {
			want = result{stdout: "1 1 -1 -1\n"}
		}
		for _, impl := range catalog.Names(model) {
			if got := recall(model, impl); got != want || got.code != 0 {
				t.Errorf("%s %s: got %+v, want %+v", model, impl, got, want)
			}
		}
	}
}

func TestRecallRefusals(t *testing.T) {
	inUsersFolder(t)
	for args, want := range map[string]string{
		"hea?":                                      "--words must name",
		"--words absent.txt a":                      "absent.txt",
		"--words counts.txt --model best a":         "choose from ml",
		"--words counts.txt --impl best a":          "choose from naive",
		"--words counts.txt --all --model gbnn a":   "gbnn cannot do: choose --model from ml\n",
		"--words counts.txt --trace a":              "ml cannot do: choose --model from hopfield, gbnn",
		"--words counts.txt --out a.png a":          "--out writes images",
		"--words counts.txt --memory 1 hea?":        "cannot hold the words of length 4",
		"--words zoo.csv --delimiter ab a":          "want one character",
		"--words zoo.csv cat,4":                     "the query has 2 cells",
		"--words digits --out zoo.csv/a.png in.png": "cannot write",
	} {
		got := mlam(t, "", strings.Fields("recall "+args)...)
		if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", args, got, want)
		}
	}
}

func TestRecallImages(t *testing.T) {
	t.Chdir(t.TempDir())
	recall := func(args ...string) result { return mlam(t, "", append([]string{"recall", "--words"}, args...)...) }
	drawn := recall("digits", "--out", "stored", "00011000"+strings.Repeat("?", 56), "00111100"+strings.Repeat("?", 56))
	if drawn.code != exitSuccess || !strings.HasPrefix(drawn.stdout, "image ") {
		t.Fatalf("got %+v", drawn)
	}
	second := filepath.Join("stored", "2.png")
	if got := recall("stored", "--out", "copy.png", second); got != (result{0, "2.png\n", ""}) {
		t.Fatalf("got %+v", got)
	}
	if got := recall("digits", filepath.Join("stored", "1.png"), "copy.png"); got != drawn {
		t.Errorf("the written images are %+v, want %+v", got, drawn)
	}
	for want, args := range map[string][]string{
		"would replace copy.png":   {"stored", "--out", ".", "copy.png"},
		"would replace " + second:  {"stored", "--out", second, "copy.png"},
		"two answers":              {"stored", "--out", "both.png", second, "copy.png"},
		"the stored ones are 7×13": {"glyphs", "copy.png"},
	} {
		if got := recall(args...); got.code != exitError || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: got %+v, want %s", args, got, want)
		}
	}
}

func TestRecallConversesAndStopsWhileWaiting(t *testing.T) {
	inUsersFolder(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdin, questions := io.Pipe()
	defer questions.Close()
	answers, stdout := io.Pipe()
	exit := make(chan int)
	go func() { exit <- Run(ctx, []string{"recall", "--words", "counts.txt"}, stdin, stdout, io.Discard) }()

	replies := bufio.NewScanner(answers)
	for range 3 { // past the number at which the implementation changes
		for query, want := range map[string]string{"???d": "head", "???l": "heal"} {
			fmt.Fprintln(questions, query)
			if !replies.Scan() || replies.Text() != want {
				t.Fatalf("%s gives %q", query, replies.Text())
			}
		}
	}
	interrupt()
	if code := <-exit; code != exitError {
		t.Error("an interrupted run did not fail")
	}
}
