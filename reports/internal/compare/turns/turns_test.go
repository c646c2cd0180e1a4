package turns

import (
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
	"github.com/mlam/mlam/reports/internal/compare/process"
)

const subject = `package example

import (
	"fmt"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

var sink []byte

func BenchmarkSkipped(b *testing.B) { panic("it was not wanted") }

func BenchmarkParent(b *testing.B) {
	b.Run("loop", func(b *testing.B) {
		ran := 0
		for b.Loop() {
			sink = make([]byte, 64)
			ran++
		}
		fmt.Print("no line end")
		b.SetBytes(7)
		b.ReportMetric(float64(ran), "ran")
		b.ReportMetric(float64(b.Elapsed())/float64(b.N), "each")
	})
}

func BenchmarkCores(b *testing.B) {
	child, _ := exec.Command("env", "-i", "nproc").Output()
	var cores float64
	fmt.Sscan(string(child), &cores)
	b.ReportMetric(cores/float64(runtime.NumCPU()), "cores")
}

func BenchmarkSleep(b *testing.B) {
	for range b.N {
		time.Sleep(10 * time.Millisecond)
	}
}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeOverlay(t *testing.T) string {
	t.Helper()
	return "-overlay=" + must(WriteOverlay(must(process.Place{}.Output(t.Context(), "go", "env", "GOROOT")), t.TempDir()))
}

func start(t *testing.T, timeout time.Duration) *Process {
	t.Helper()
	dir := must(gomodule.Create(t.TempDir(), map[string]string{"a_test.go": subject}))
	place, path := process.Place{Dir: string(dir), Env: []string{"GOARCH="}}, filepath.Join(t.TempDir(), "a.exe") // not for an emulator
	must(place.Output(t.Context(), "go", "test", "-c", "-trimpath", writeOverlay(t), "-o", path))
	return must(Start(t.Context(), place, path, ".", timeout))
}

func seek(t *testing.T, p *Process, name string) {
	t.Helper()
	if _, ok := p.Seek(func(own string) bool { return own == name }, func(own string) bool { return own == "Parent" }); !ok {
		t.Fatalf("%s did not come up: %v", name, p.Close())
	}
}

func TestTakingTurns(t *testing.T) {
	p := start(t, time.Minute)
	seek(t, p, "Parent/loop")
	core, unpin := Pin()
	defer unpin()
	p.Core = core

	if got := must(p.Call(5)); !got.Loops || !got.ReadElapsed || got.Metrics["ran"] != 5 || got.Processed != 7 {
		t.Errorf("a call gives %+v", got)
	}
	must(p.Open())
	before := must(p.Count())
	for range 10 {
		must(p.Resume(500))
		must(p.Share(500))
	}
	// The runtime may allocate a little of its own.
	if allocs := must(p.Count()).Allocs - before.Allocs; allocs < 10_000 || allocs > 10_019 {
		t.Errorf("10,000 iterations made %v allocations", allocs)
	}
	if got := must(p.Finish(250)); got.Metrics["ran"] != 10_001 || got.Metrics["each"] != 250 {
		t.Errorf("the loop ends with %+v", got)
	}

	seek(t, p, "Cores")
	p.Core = core
	must(p.Call(1))
	if got := must(p.Call(1)).Metrics["cores"]; runtime.GOOS == "linux" && got != 1 {
		t.Errorf("a benchmark has %v of the cores", got)
	}

	seek(t, p, "Sleep")
	if got := must(p.Call(1)); got.Loops || got.Nanoseconds < float64(5*time.Millisecond) {
		t.Errorf("a sleep is not charged: %+v", got)
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestAHangIsStopped(t *testing.T) {
	p := start(t, 2*time.Second)
	seek(t, p, "Sleep")
	must(p.Call(1))
	if _, err := p.Call(1e6); err == nil {
		t.Error("the call returned")
	}
	if err := p.Close(); err == nil || !strings.Contains(err.Error(), "no result after 2s") {
		t.Errorf("got %v", err)
	}
}

// The linters cannot see these files, which are no package of their own.
func TestAddedFilesAreSound(t *testing.T) {
	for _, name := range must(fs.Glob(added, "*/*.go")) {
		if text := must(added.ReadFile(name)); string(must(format.Source(text))) != string(text) {
			t.Errorf("%s is not formatted", name)
		}
	}
	if os.Getenv("MLAM_VET") == "" {
		return // .ci/run sets it, as it compiles part of the standard library for each system
	}
	for _, system := range []string{"linux/amd64", "linux/386", "linux/arm64", "darwin/arm64", "windows/amd64"} {
		goos, goarch, _ := strings.Cut(system, "/")
		place := process.Place{Env: []string{"GOOS=" + goos, "GOARCH=" + goarch}}
		if _, err := place.Output(t.Context(), "go", "vet", writeOverlay(t), "testing"); err != nil {
			t.Errorf("%s: %v", system, err)
		}
	}
}
