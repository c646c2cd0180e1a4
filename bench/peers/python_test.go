package peers

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// A script is a peer in peers.py.
type script struct {
	name  string
	exact bool
}

func python(b *testing.B, args ...string) (string, error) {
	interpreter := cmp.Or(os.Getenv("MLAM_PYTHON"), "/usr/bin/python3")
	command := exec.CommandContext(b.Context(), interpreter, append([]string{"peers.py"}, args...)...)
	var complaint strings.Builder
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
		return "", fmt.Errorf("%s: %w: %s", interpreter, err, lines[len(lines)-1])
	}
	return strings.TrimSpace(string(out)), nil
}

// race adds the script's Batch row. The script keeps its own time, so that Python's start is not in it.
func (s script) race(b *testing.B, w workload.Workload) {
	var describe sync.Once
	b.Run(w.Name(s.name)+"/q="+w.Queries[0].String(), func(b *testing.B) {
		describe.Do(func() {
			version, err := python(b, s.name)
			if err != nil {
				fmt.Printf("# skipped: %s: %v; try apt-get install python3-numpy libopenblas0-pthread python3-faiss\n",
					strings.TrimPrefix(b.Name(), "Benchmark"), err)
				b.SkipNow()
			}
			fmt.Printf("# peer: %s %s\n", s.name, version)
		})
		if err := s.time(b, w); err != nil {
			b.Fatal(err)
		}
	})
}

func (s script) time(b *testing.B, w workload.Workload) error {
	set, err := w.Set.Load()
	if err != nil {
		return err
	}
	queries, sent, err := w.Queries[0].Draw(set)
	if err != nil {
		return err
	}
	words, dir := make([]impls.Word, set.Len()), b.TempDir()
	for rank := range words {
		words[rank] = set.Word(rank)
	}
	if err := cmp.Or(write(filepath.Join(dir, "words"), words), write(filepath.Join(dir, "queries"), queries)); err != nil {
		return err
	}
	out, err := python(b, s.name, dir, strconv.Itoa(w.Set.Shape.Alphabet), strconv.Itoa(w.Set.Shape.Length), strconv.Itoa(w.Batch))
	if err != nil {
		return err
	}
	each, err := strconv.ParseFloat(out, 64)
	if err != nil {
		return err
	}
	b.ReportMetric(each*float64(w.Batch), "ns/op")
	b.ReportMetric(each, "ns/query")
	return s.check(b, w, set, queries[:w.Batch], sent, filepath.Join(dir, "answers"))
}

// check compares the script's answers with ours, and counts those that are not the word sent.
func (s script) check(b *testing.B, w workload.Workload, set *impls.Set, queries, sent []impls.Word, path string) error {
	build, err := catalog.Builder(w.Model, catalog.Quickest(w.Model, set, len(queries)))
	if err != nil {
		return err
	}
	memory, err := build(set)
	if err != nil {
		return err
	}
	ours, theirs := impls.NewWords(len(queries), w.Set.Shape.Length), make(impls.Word, len(queries)*w.Set.Shape.Length)
	if _, err := impls.RetrieveAll(b.Context(), memory, ours, queries); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if _, err := binary.Decode(data, binary.LittleEndian, theirs); err != nil {
		return err
	}
	wrong := 0
	for i, answer := range slices.Collect(slices.Chunk(theirs, w.Set.Shape.Length)) {
		if s.exact && !slices.Equal(answer, ours[i]) {
			return fmt.Errorf("query %v: %s gives %v, and we give %v", queries[i], s.name, answer, ours[i])
		}
		if !slices.Equal(answer, sent[i]) {
			wrong++
		}
	}
	b.ReportMetric(float64(wrong), "wrong-answers")
	return nil
}

func write(path string, words []impls.Word) error {
	var data []byte
	for _, symbol := range slices.Concat(words...) {
		data = binary.LittleEndian.AppendUint16(data, uint16(symbol))
	}
	return os.WriteFile(path, data, 0o600)
}
