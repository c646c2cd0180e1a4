package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
)

// readWords reads the data that MLAM_WORDS names: a path, and then perhaps the flags that go with mlam's --words.
func readWords(words string) (name string, sets []*impls.Set, err error) {
	path := words
	if _, err := os.Stat(words); err != nil {
		path, _, _ = strings.Cut(words, " --")
	}
	options, err := dataset.ParseFlags(words[len(path):])
	if err != nil {
		return "", nil, fmt.Errorf("MLAM_WORDS: %w", err)
	}
	data, err := dataset.Open(context.Background(), path, options)
	if err != nil {
		return "", nil, err
	}
	sets, err = data.Sets()
	return filepath.Base(path), sets, err
}
