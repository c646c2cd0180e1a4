package gbnn

import (
	"cmp"
	"context"
	"math"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/parallel"
)

// A Network is a Gripon-Berrou memory, in any of its implementations.
type Network struct {
	shape       impls.Shape
	rule        Rule
	steps       int
	doubleGamma int
	graph       graph
	fanOut      bool
	runs        sync.Pool
}

// A graph is the paper's matrix W. Each implementation has its own.
type graph interface {
	edge(c int, a impls.Symbol, d int, b impls.Symbol) bool // c and d differ
	edges() int
	newActivity() activity
	bytes() int
}

// An activity is the paper's vector v: which neurons are active. It serves one goroutine.
type activity interface {
	// start activates the neurons that query shows and, if fill, all of each erased cluster.
	start(query impls.Word, fill bool)
	sumOfMax() (changed, emptied bool)
	sumOfSum(doubleGamma int) (changed bool)
	// lowest writes the lowest active neuron of each cluster, none of which is
	// empty, and reports whether any has several.
	lowest(dst impls.Word) (ambiguous bool)
	// next returns the lowest active neuron of a cluster, from from on, that has an
	// edge to neuron clique[d] of each cluster d. It returns Erased if there is none.
	next(cluster int, from impls.Symbol, clique impls.Word) impls.Symbol
}

func newNetwork(set *impls.Set, o Options, options []impls.Option, connect func(*impls.Set, impls.Limits) (graph, error)) (*Network, error) {
	err := o.Validate()
	if err != nil {
		return nil, err
	}
	n := &Network{shape: set.Shape(), rule: o.Rule, steps: cmp.Or(o.Steps, o.Rule.DefaultSteps()), doubleGamma: o.doubleGamma(set.Shape())}
	if n.graph, err = connect(set, impls.NewLimits(options...)); err != nil {
		return nil, err
	}
	return n, nil
}

// NewParallel is NewBitpacked with batches split over goroutines.
func NewParallel(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	n, err := NewBitpacked(set, o, options...)
	if err == nil {
		n.fanOut = true
	}
	return n, err
}

// Retrieve implements [impls.Memory].
func (n *Network) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return n.retrieve(dst, query, nil)
}

// RetrieveBatch implements [impls.Batcher].
func (n *Network) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	var single impls.Memory = struct{ impls.Memory }{n}
	if n.fanOut {
		single = parallel.Split(single)
	}
	return impls.RetrieveInto(ctx, single, dst, queries, outcomes)
}

// Bytes implements [impls.Memory].
func (n *Network) Bytes() int { return int(unsafe.Sizeof(*n)) + n.graph.bytes() }

// A run is the working space of one retrieval.
type run struct {
	activity
	answer, clique impls.Word
}

// retrieve shows watch, unless it is nil, the start and the activity after each step.
func (n *Network) retrieve(dst, query impls.Word, watch func(activity)) (impls.Outcome, error) {
	if err := n.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r, _ := n.runs.Get().(*run)
	if r == nil {
		r = &run{n.graph.newActivity(), heap.Scratch[impls.Symbol](n.shape.Length), heap.Scratch[impls.Symbol](n.shape.Length)}
	}
	defer n.runs.Put(r)

	r.start(query, n.rule != SumOfSum)
	outcome := n.settle(r, watch)
	if outcome != impls.NoMatch && r.lowest(r.answer) && outcome == impls.Found {
		outcome = impls.Ambiguous
		if n.rule == Clique {
			outcome = r.findClique(n.steps)
		}
	}
	if outcome == impls.NoMatch {
		copy(dst, query)
	} else {
		copy(dst, r.answer)
	}
	return outcome, nil
}

// settle takes steps until a stopping rule applies.
func (n *Network) settle(r *run, watch func(activity)) impls.Outcome {
	left, changed, emptied := n.steps, true, false
	if n.rule == Clique {
		left = math.MaxInt // the cap is the search's
	}
	for ; ; left-- {
		if watch != nil {
			watch(r.activity)
		}
		switch {
		case emptied:
			return impls.NoMatch
		case !changed:
			return impls.Found
		case left == 0:
			return impls.Capped
		case n.rule == SumOfSum:
			changed = r.sumOfSum(n.doubleGamma)
		default:
			changed, emptied = r.sumOfMax()
		}
	}
}

// findClique backtracks through the clusters in order, and makes what it finds the answer.
func (r *run) findClique(steps int) impls.Outcome {
	for cluster, from := 0, impls.Symbol(0); cluster < len(r.clique); {
		switch neuron := r.next(cluster, from, r.clique[:cluster]); {
		case neuron == impls.Erased && cluster == 0:
			return impls.NoMatch
		case neuron == impls.Erased:
			cluster, from = cluster-1, r.clique[cluster-1]+1
		case steps == 0:
			return impls.Capped
		default:
			r.clique[cluster] = neuron
			cluster, from, steps = cluster+1, 0, steps-1
		}
	}
	copy(r.answer, r.clique)
	return impls.Found
}
