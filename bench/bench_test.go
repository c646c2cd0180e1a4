package bench

import (
	"flag"
	"os"
	"testing"
)

func BenchmarkRetrieve(b *testing.B) { suite(b).Retrieve(b) }
func BenchmarkBatch(b *testing.B)    { suite(b).Batch(b) }
func BenchmarkStore(b *testing.B)    { suite(b).Store(b) }

func suite(b *testing.B) Suite {
	matrix, err := standard()
	if err != nil {
		b.Fatal(err)
	}
	return Suite{Workloads: matrix}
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
