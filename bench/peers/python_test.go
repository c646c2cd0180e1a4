package peers

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mlam/mlam/bench"
	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/external"
)

// A script is a peer in peers.py.
type script struct {
	name  string
	exact bool
}

const leastSample = 100 * time.Millisecond

var python = cmp.Or(os.Getenv("MLAM_PYTHON"), "/usr/bin/python3")

// race adds the script's Batch row, which is timed by the script's own clock.
func (s script) race(b *testing.B, w workload.Workload) {
	// Otherwise glibc hands NumPy's temporary arrays back to the system, and the peer pays for their pages at every step.
	b.Setenv("MALLOC_TRIM_THRESHOLD_", strconv.Itoa(1<<30))
	b.Setenv("MALLOC_MMAP_THRESHOLD_", strconv.Itoa(32<<20))
	program := &external.Program{Command: fmt.Sprintf(`"%s" peers.py %s`, python, s.name)}
	defer program.Close()
	printVersion := sync.OnceValue(s.printVersion)
	build := func(set *impls.Set) (impls.Memory, error) {
		if err := printVersion(); err != nil {
			return nil, err
		}
		return program.Builder(b.Context())(set)
	}
	guest := bench.Guest{Model: w.Model, Name: s.name, Build: build, Exact: s.exact, MinTime: leastSample}
	suite("", []bench.Guest{guest}, w).Batch(b)
}

// printVersion returns a refusal, which skips the row, if the peer is not installed.
func (s script) printVersion() error {
	out, err := exec.Command(python, "peers.py", s.name, "--version").CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	last := lines[len(lines)-1]
	if err != nil {
		return fmt.Errorf("%w: %s: %w: %s; try apt-get install python3-numpy libopenblas0-pthread python3-faiss",
			impls.ErrUnsupported, python, err, last)
	}
	fmt.Printf("# peer: %s %s\n", s.name, last)
	return nil
}
