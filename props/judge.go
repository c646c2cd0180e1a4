package props

import (
	"flag"
	"fmt"
	"sync"
	"testing"

	"github.com/mlam/mlam/impls"
)

// A Verdict is what became of a law. It held if it has neither a Failure nor a reason to be Skipped.
type Verdict struct {
	Cases   int    // how many were judged and passed
	Failure string // the law, the shrunk case and the fault
	Skipped string // why
	Hung    bool   // the failure is a hang, which further laws would only meet again

	seed string // with which rapid draws the failing case first, if it drew it
}

// rapidFlags is held while rapid's settings, which are global, are those of one Judge.
var rapidFlags sync.Mutex

// Judge is Run for a program that is not a test. It draws so many cases from a seed that is not 0,
// and the same two give the same cases again. It writes no file. The error is why no case could run.
func (l Law) Judge(build impls.Builder, seed uint64, cases int) (Verdict, error) {
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	testing.Init() // rapid calls testing.Short, which needs its flag to be defined and parsed
	if !flag.Parsed() {
		_ = flag.CommandLine.Parse(nil) // cannot fail without arguments
	}
	for name, value := range map[string]string{"seed": fmt.Sprint(seed), "checks": fmt.Sprint(cases), "nofailfile": "true"} {
		setting := flag.Lookup("rapid." + name).Value
		defer setting.Set(setting.String()) //nolint:errcheck // it is the value that the flag had
		if err := setting.Set(value); err != nil {
			return Verdict{}, err
		}
	}
	return l.judge("mlam check "+l.Name, newImplementation(build))
}
