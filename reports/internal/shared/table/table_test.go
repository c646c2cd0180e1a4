package table

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFormats(t *testing.T) {
	words := New("word", "error", "note")
	words.Add("日本", "-0.5", "a|b <i>")
	words.Add("e\u0301", "12", "=1+1")
	words.Add("x\x1b[0m\ny")
	for _, format := range []struct{ got, want string }{
		{got: words.Text(), want: "word     error  note\n日本      -0.5  a|b <i>\ne\u0301           12  =1+1\nx\uFFFD[0m y\n"},
		{got: words.Markdown(), want: "| word | error | note |\n|---|--:|---|\n| 日本 | -0.5 | a\\|b \\<i\\> |\n" +
			"| e\u0301 | 12 | =1+1 |\n| x\uFFFD\\[0m y |  |  |\n"},
		{got: words.CSV(), want: "word,error,note\n日本,-0.5,a|b <i>\ne\u0301,12,'=1+1\nx\uFFFD[0m y,,\n"},
	} {
		if diff := cmp.Diff(format.want, format.got); diff != "" {
			t.Error(diff)
		}
	}
}
