package peers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
)

// fashion is the test images of Fashion-MNIST, where Debian's package puts them, of which
// so many are distinct in so many grey levels. Its rows are skipped without them.
func fashion(levels, count int) workload.Source {
	const path, pixels = "/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz", 784
	load := func() (*impls.Set, error) {
		data, err := dataset.Open(context.Background(), path, dataset.Options{Levels: levels})
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: %w; try apt-get install dataset-fashion-mnist", impls.ErrUnsupported, err)
		}
		if err != nil {
			return nil, err
		}
		return data.Set(pixels)
	}
	return workload.Source{Name: "fashion", Shape: impls.Shape{Alphabet: levels, Length: pixels}, Count: count, Load: load}
}

// raceBatch times bitpacked and some scripts on batches.
func raceBatch(b *testing.B, model string, set workload.Source, q workload.Query, scripts ...script) {
	w := workload.Workload{Model: model, Set: set, Queries: one(q), Batch: 1024}
	suite("bitpacked", nil, w).Batch(b)
	for _, s := range scripts {
		s.race(b, w)
	}
}

func raceModern(b *testing.B) {
	grey, half := workload.Uniform(256, 256, 1000), workload.Erase(128)
	raceBatch(b, "modern", grey, half, script{name: "numpy-l2", exact: true})
	raceBatch(b, "modern:similarity=dot", grey, half, script{name: "numpy-dot", exact: true})
	raceBatch(b, "modern:similarity=l1", grey, half, script{name: "numpy-l1", exact: true})
	raceBatch(b, "modern", workload.Uniform(2, 256, 10_000), workload.Flip(26), script{name: "numpy-l2", exact: true})
	// Where images blend, float32 can round a grey level the other way.
	raceBatch(b, "modern", fashion(256, 10_000), workload.Through("mask:50%"), script{name: "numpy-l2"})
}

func raceSDM(b *testing.B) {
	raceBatch(b, "sdm", workload.Uniform(2, 256, 50), workload.Flip(20),
		script{name: "numpy-product", exact: true}, script{name: "numpy-gather", exact: true})
}
