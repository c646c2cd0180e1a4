package peers

import (
	"fmt"
	"os"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
)

// fashion is Fashion-MNIST's test images, where Debian's dataset-fashion-mnist puts them. In two levels, 9,998 are distinct.
var fashion = workload.Source{Name: "fashion", Shape: impls.Shape{Alphabet: 2, Length: 28 * 28}, Count: 9998, Load: loadFashion}

func loadFashion() (*impls.Set, error) {
	const path = "/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz"
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%w: %w; try apt-get install dataset-fashion-mnist", impls.ErrUnsupported, err)
	}
	sets, err := dataset.Sets(path)
	if err != nil {
		return nil, err
	}
	return sets[0], nil
}

// raceHopfieldRules races the rules other than Hebb's. The peers learn the words by rank.
func raceHopfieldRules(b *testing.B) {
	for _, r := range []struct{ rule, model string }{
		{rule: "storkey", model: "hopfield:order=rank,rule=storkey"},
		{rule: "projection", model: "hopfield:rule=projection"},
		{rule: "perceptron", model: "hopfield:order=rank,rule=perceptron"},
	} {
		w := workload.Workload{Model: r.model, Set: workload.Uniform(2, 1024, 200), Queries: one(workload.Flip(100)), Batch: 256}
		suite("bitpacked", nil, w).Batch(b)
		script{name: "numpy-" + r.rule + "-matrix", exact: true}.race(b, w)
		script{name: "numpy-" + r.rule + "-overlap", exact: true}.race(b, w)
	}

	dense := lecture
	dense.Model = "hopfield:rule=dense"
	suite("bitpacked", nil, dense).Batch(b)
	script{name: "numpy-cubic", exact: true}.race(b, dense)

	// Where the closest images tie, float32 loses the far ones that decide, so the peer is not exact.
	images := workload.Workload{Model: "hopfield:degree=exp,rule=dense", Set: fashion, Queries: one(workload.Through("mask:50%")), Batch: 256}
	suite("bitpacked", nil, images).Batch(b)
	script{name: "numpy-exp"}.race(b, images)
}
