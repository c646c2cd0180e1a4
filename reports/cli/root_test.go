package cli

import (
	"strings"
	"testing"
)

// A result is what a user sees of one command line.
type result struct {
	code           int
	stdout, stderr string
}

// mlam runs a command line with the given standard input.
func mlam(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	code := Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return result{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

func TestVersion(t *testing.T) {
	if got := mlam(t, "", "--version"); got.code != exitSuccess || !strings.HasPrefix(got.stdout, "mlam version ") {
		t.Errorf("got %+v", got)
	}
}

func TestUnknownFlagIsAnError(t *testing.T) {
	got := mlam(t, "", "--colour")
	if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, "--colour") {
		t.Errorf("got %+v", got)
	}
}

func TestEverySubcommandHasAnExample(t *testing.T) {
	for _, cmd := range subcommands() {
		got := mlam(t, "", cmd.Name(), "--help")
		if _, examples, _ := strings.Cut(got.stdout, "Examples:"); !strings.Contains(examples, "mlam "+cmd.Name()) {
			t.Errorf("%s --help shows no example: %+v", cmd.Name(), got)
		}
	}
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]string{
		"4096": "4KiB", "1.5GiB": "1536MiB", "2g": "2GiB", "1 kB": "1000B", "1e3": "1000B",
		"": "", "0": "", "-1MiB": "", "NaN": "", "NaN B": "", "Inf": "", "Inf pages": "", "3 pages": "", "1e30": "",
	} {
		var size byteSize
		got := ""
		if err := size.Set(text); err == nil {
			got = size.String()
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
