package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
)

// Each input is spoilt further on, so only a refusal that comes at once can name the budget.
func TestAJobThatCannotFitIsRefusedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name string, data []byte) {
		if err := os.WriteFile(name, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var picture, different bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1024, 1024))); err != nil {
		t.Fatal(err)
	}
	const throughHeader, rows, width = 33, 8000, 1000
	for folder, count := range map[string]int{"thousand": 1000, "some": 200} {
		if err := os.Mkdir(folder, 0o777); err != nil {
			t.Fatal(err)
		}
		for i := range count {
			write(fmt.Sprint(folder, "/", i, ".png"), picture.Bytes()[:throughHeader])
		}
	}
	for i := range rows {
		fmt.Fprintf(&different, "%0*b\n", width, i)
	}
	write("different.bits", append(different.Bytes(), "oops\n"...))
	write("same.bits", []byte(strings.Repeat(strings.Repeat("1", width)+"\n", rows)+"oops\n"))

	const refused, read = "--memory cannot hold", "not a readable PNG"
	for args, want := range map[string]string{
		"recall --words thousand x":                                            "too large: the folder needs",
		"recall --words some --memory 10MiB x":                                 refused,
		"recall --words some --memory 100MiB --impl naive x":                   refused,
		"recall --words some --model gbnn x":                                   refused,
		"recall --words some --memory 100MiB x":                                read,
		"eval --words some --erased 1 --memory 10MiB":                          refused,
		"eval --words some --erased 1 --memory 100MiB --model gbnn --model ml": read,
		"recall --words different.bits --memory 100KiB x":                      refused,
		"recall --words same.bits --memory 100KiB x":                           "same.bits:8001",
	} {
		if got := mlam(t, "", strings.Fields(args)...); got.code != exitError || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", args, got, want)
		}
	}
}
