package bench

import (
	"cmp"
	"context"
	"flag"
	"os"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/external"
)

func BenchmarkRetrieve(b *testing.B) { suite(b).Retrieve(b) }
func BenchmarkBatch(b *testing.B)    { suite(b).Batch(b) }
func BenchmarkStore(b *testing.B)    { suite(b).Store(b) }

func suite(b *testing.B) Suite {
	if command := os.Getenv("MLAM_EXEC"); command != "" {
		return programSuite(b, command, os.Getenv("MLAM_MODEL"))
	}
	matrix, err := standard()
	if err != nil {
		b.Fatal(err)
	}
	return Suite{Workloads: matrix}
}

// programSuite races a program, as impl=exec, on the rows of a model. It runs in the project's
// root, as make does. Every workload gets a Batch row, since that is how a program is asked.
func programSuite(b *testing.B, command, model string) Suite {
	const usualBatch = 64 // every workload has at least so many queries
	parsed, err := catalog.Parse(model)
	if err != nil {
		b.Fatalf("EXEC needs MODEL, the model to race it on (MLAM_EXEC and MLAM_MODEL without make): %v", err)
	}
	matrix, err := standardFor(parsed)
	if err != nil {
		b.Fatal(err)
	}
	for i, w := range matrix {
		matrix[i].Batch = cmp.Or(w.Batch, usualBatch)
	}
	program := &external.Program{Command: command, Dir: ".."}
	b.Cleanup(program.Close)
	guest := Guest{Model: parsed.String(), Name: "exec", Build: program.Builder(context.Background())}
	// This starts the process, off the clock of any Store row.
	if _, err := guest.Build(fixtures.Glyphs()); err != nil && !impls.IsRefusal(err) {
		b.Fatal(err)
	}
	return Suite{Workloads: matrix, Guests: []Guest{guest}}
}

// TestMain makes a plain go test -bench take six short samples, the fewest from
// which benchstat gives an interval.
func TestMain(m *testing.M) {
	flag.Parse()
	defaults := map[string]string{"test.count": "6", "test.benchtime": "100ms"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	if flag.Lookup("test.bench").Value.String() != "" {
		for name, value := range defaults {
			if err := flag.Set(name, value); err != nil {
				panic(err)
			}
		}
	}
	os.Exit(m.Run())
}
