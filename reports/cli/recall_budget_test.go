package cli

import (
	"strings"
	"testing"
)

func TestRecallChoosesAnImplementationThatFits(t *testing.T) {
	many := strings.Repeat("absol?te\n", 2500)
	for _, test := range []struct{ flags, memory, stdin string }{
		{flags: "--model ml", memory: "64KiB", stdin: many},
		{flags: "--model ml", memory: "48KiB", stdin: "absol?te\n"},
		{flags: "--all", memory: "64KiB", stdin: many},
		{flags: "--all", memory: "48KiB", stdin: "abs?????\n"},
		{flags: "--model nearest", memory: "100KiB", stdin: many},
	} {
		args := strings.Fields("recall --words english " + test.flags)
		got, want := mlam(t, test.stdin, append(args, "--memory", test.memory)...), mlam(t, test.stdin, args...)
		if got != want || got.code != exitSuccess {
			t.Errorf("%s in %s: exit %d, %.40q, %s", test.flags, test.memory, got.code, got.stdout, got.stderr)
		}
	}
	for flags, want := range map[string]string{
		"--memory 1KiB":               "in any implementation",
		"--memory 64KiB --impl index": "ml (index) cannot hold",
	} {
		got := mlam(t, "absol?te\n", strings.Fields("recall --words english "+flags)...)
		if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", flags, got, want)
		}
	}
}
