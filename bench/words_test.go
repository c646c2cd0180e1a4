package bench

import (
	"os"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
)

func TestWordsTakeTheFlagsOfTheCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my zoo.csv", []byte("id;the name;legs\n1;cat;4\n2;hen;2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	name, sets, err := readWords(`my zoo.csv --header --delimiter ';' --columns "the name,legs"`)
	if err != nil || name != "my zoo.csv" || sets[0].Len() != 2 || sets[0].Shape() != (impls.Shape{Alphabet: 2, Length: 2}) {
		t.Errorf("got %q, %v, %v", name, sets, err)
	}
	if _, _, err := readWords("my zoo.csv --colour"); err == nil || !strings.Contains(err.Error(), "unknown flag: --colour") {
		t.Errorf("got %v", err)
	}
}
