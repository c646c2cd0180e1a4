package bench

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mlam/mlam/impls"
)

// printHeader writes facts that differ between runs as comments, because as
// configuration lines they would keep benchstat from comparing two files.
var printHeader = sync.OnceFunc(func() {
	if commit, err := exec.Command("git", "describe", "--always", "--dirty", "--exclude=*").Output(); err == nil {
		fmt.Printf("# commit: %s", commit)
	}
	fmt.Printf("# go: %s\n# kernel: %s\n", runtime.Version(), impls.Kernel())
	fmt.Println("Unit wrong-answers better=lower assume=exact")
	fmt.Println("Unit bytes/word better=lower assume=exact")
	fmt.Println("Unit ns/query better=lower")
})

var printCommonest = sync.OnceFunc(func() {
	fmt.Println("# skipped: words of other lengths: the quick matrix takes the commonest length, and the full one all")
})

// printTotal says how many queries the wrong answers are counted on, for every implementation
// of b's workload. As a metric, it would be one that earlier runs lack.
func printTotal(b *testing.B, queries int) {
	fmt.Printf("# wrong-answers-of: %s: %d\n", strings.TrimPrefix(b.Name(), "Benchmark"), queries)
}

func printSkipped(b *testing.B, reason error) {
	fmt.Printf("# skipped: %s: %s\n", strings.TrimPrefix(b.Name(), "Benchmark"), strings.Join(strings.Fields(reason.Error()), " "))
}

func printClock(b *testing.B, clock impls.Clock) {
	fmt.Printf("# clock: %s: %s\n", strings.TrimPrefix(b.Name(), "Benchmark"), clock)
}
