package hopfield

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// perceptron (Gardner; Diederich and Opper) starts from zero weights, and sweeps over the patterns ξ and,
// within each, over the neurons. Where the stability ξᵢhᵢ is below margin·N, it adds ξᵢξⱼ to wᵢⱼ and to wⱼᵢ,
// for all j ≠ i. It ends after a sweep, or epoch, that changes nothing, or at the cap on epochs.
type perceptron struct{}

func (perceptron) name() string       { return "perceptron" }
func (perceptron) variants() []string { return []string{"rule=perceptron"} }

func (perceptron) options() []*ruleOption {
	return []*ruleOption{&orderOption, &marginOption, &epochsOption}
}

var (
	marginOption = ruleOption{
		bind:  func(o *Options) describe.Option { return describe.Positive("margin", &o.Margin, DefaultMargin) },
		given: func(o Options) bool { return o.Margin != 0 },
	}
	epochsOption = ruleOption{
		bind:  func(o *Options) describe.Option { return describe.Count("epochs", &o.Epochs, DefaultEpochs) },
		given: func(o Options) bool { return o.Epochs != 0 },
	}
)

func (o Options) margin() float64 { return cmp.Or(o.Margin, DefaultMargin) }
func (o Options) epochs() int     { return cmp.Or(o.Epochs, DefaultEpochs) }

func (perceptron) check(o Options) error {
	switch {
	case o.Self:
		return errors.New("rule=perceptron learns no diagonal, so it does not take self")
	case !(o.Margin >= 0) || math.IsInf(o.Margin, 0):
		return fmt.Errorf("margin is %v, want a finite number above 0", o.Margin)
	case o.Epochs < 0:
		return fmt.Errorf("epochs is %d, want 1 or more", o.Epochs)
	}
	return nil
}

// changePerPattern is the most by which one pattern moves a weight in one epoch: once for each of its two neurons.
const changePerPattern = 2

// bits is C(N, 2)·log₂(4·m·epochs + 1), by the values that a weight can reach.
func (perceptron) bits(o Options, s describe.Size) float64 {
	return describe.Pairs(s.WordBits()) * math.Log2(2*changePerPattern*s.Count*float64(o.epochs())+1)
}

// naiveCost counts on all the epochs, which two patterns that differ in one neuron are enough to bring about.
func (perceptron) naiveCost(o Options, s describe.Size) describe.Cost {
	return matrixCost(o, s, float64(o.epochs())*s.Count, realBytes)
}

func (perceptron) learnNaive(set *impls.Set, c *config) (learned, error) {
	if err := c.admitMatrix(realBytes, orderBytesPerWord*float64(set.Len())); err != nil {
		return nil, err
	}
	w, order := newMatrix[int64, int64](c.neurons), LearningOrder(set, c.Options)
	for epoch, changed := 0, true; changed && epoch < c.epochs(); epoch++ {
		changed = false
		for _, rank := range order {
			xi := Encode(c.shape, set.Word(rank))
			for i := range xi {
				if float64(xi[i])*w.field(xi, i) >= c.margin()*float64(c.neurons) {
					continue
				}
				changed = true
				for j := range xi {
					if j != i {
						w.row(i)[j] += int64(xi[i] * xi[j])
						w.row(j)[i] += int64(xi[i] * xi[j])
					}
				}
			}
		}
	}
	return w, nil
}

func (perceptron) fastCost(o Options, s describe.Size) describe.Cost {
	const weightsPerStep, stepsPerNeuron = 32, 3
	const epochsAtLowLoad = 30 // up to N/2 random patterns
	epochs := float64(o.epochs())
	if 2*s.Count <= s.WordBits() {
		epochs = min(epochs, epochsAtLowLoad)
	}
	passesPerPattern := 1.0/weightsPerStep + stepsPerNeuron/s.WordBits()
	return roundedCost(o, s, epochs*s.Count*passesPerPattern, shortBytes)
}

// learnFast tries weights of 16 bits, and starts again with 64 if they outgrow that.
func (perceptron) learnFast(set *impls.Set, c *config) (synapses, error) {
	patternBytes := float64(set.Len()) * (orderBytesPerWord + shortBytes*float64(c.neurons+kernel.WeightGroup))
	if err := c.admitMatrix(shortBytes, patternBytes+roundedBytes(set, c)); err != nil {
		return nil, err
	}
	short := newTrainer[int16, int32](set, c)
	fits := short.train(c.epochs(), int16(largestShort(c.neurons)))
	if fits {
		m := newRoundedMatrix(c.neurons)
		for i := range c.neurons {
			copy(m.row(i), short.row(short.weights, i))
		}
		m.keepStarts(set, c)
		return m, nil
	}

	if err := c.admitMatrix(2*realBytes, patternBytes*realBytes/shortBytes); err != nil {
		return nil, err
	}
	long := newTrainer[int64, int64](set, c)
	long.train(c.epochs(), math.MaxInt64)
	exact := &realMatrix{neurons: c.neurons, weights: make([]float64, c.neurons*c.neurons)}
	for k := range exact.weights {
		exact.weights[k] = float64(long.row(long.weights, k/c.neurons)[k%c.neurons])
	}
	return withRounding(exact, set, c), nil
}

// A trainer learns a pattern in one pass over the weights. The change at one neuron raises the stability of
// each other by exactly 1, so the fields from before the pattern are enough to tell all the neurons that change.
// With uᵢ = ξᵢ for those and 0 for the rest, row i gains ξᵢ·u, or ξᵢ·(u + ξ) if neuron i changes. The same
// pass gives the fields of the next pattern.
type trainer[W int16 | int64, Sum int32 | int64] struct {
	neurons, stride int
	threshold       int64 // the least stability that is enough
	patterns        []W   // in the order of learning
	weights         []W
	fields          []Sum
	changes         []W     // -u, u, -(u + ξ) and u + ξ
	picks           []uint8 // the row of changes that each row of weights gains
}

func newTrainer[W int16 | int64, Sum int32 | int64](set *impls.Set, c *config) *trainer[W, Sum] {
	const kindsOfChange, unreachable = 4, 1 << 62
	stride := kernel.WeightGroup * packed.CeilDiv(c.neurons, kernel.WeightGroup)
	rows := kernel.DotGroup * packed.CeilDiv(c.neurons, kernel.DotGroup)
	t := &trainer[W, Sum]{
		neurons: c.neurons, stride: stride, threshold: int64(min(math.Ceil(c.margin()*float64(c.neurons)), unreachable)),
		patterns: make([]W, set.Len()*stride), weights: make([]W, rows*stride), changes: make([]W, kindsOfChange*stride),
		fields: make([]Sum, rows), picks: make([]uint8, rows),
	}
	codec, pattern := packed.NewCodec(c.shape), newSpins(c.neurons)
	for place, rank := range LearningOrder(set, c.Options) {
		pattern.encode(&codec, set.Word(rank))
		row := t.row(t.patterns, place)
		for i := range c.neurons {
			row[i] = W(pattern.at(i))
		}
	}
	return t
}

func (t *trainer[W, Sum]) row(rows []W, i int) []W { return rows[i*t.stride:][:t.stride] }

// train gives up, and returns false, if a weight comes near largest.
func (t *trainer[W, Sum]) train(epochs int, largest W) (fits bool) {
	count := len(t.patterns) / t.stride
	room := largest // what a weight may still gain before all must be measured again
	for epoch, changed := 0, true; changed && epoch < epochs; epoch++ {
		changed = false
		for place := range count {
			if room < changePerPattern {
				room = largest - t.largestWeight()
				if room < largest/2 {
					return false
				}
			}
			room -= changePerPattern
			changes := t.learn(t.row(t.patterns, place), t.row(t.patterns, (place+1)%count))
			changed = changed || changes > 0
		}
	}
	return true
}

func (t *trainer[W, Sum]) largestWeight() W {
	weights := t.weights[:t.neurons*t.stride]
	return max(slices.Max(weights), -slices.Min(weights))
}

// learn takes the fields of pattern xi and leaves those of next. It returns how many neurons changed.
// Which they are is unpredictable, so it does not branch on that.
func (t *trainer[W, Sum]) learn(xi, next []W) (changes int64) {
	n := t.neurons
	fields, picks := t.fields[:n], t.picks[:n]
	minusU, u, minusBoth, both := t.row(t.changes, 0)[:n], t.row(t.changes, 1)[:n], t.row(t.changes, 2)[:n], t.row(t.changes, 3)[:n]
	for i, value := range xi[:n] {
		shortfall := t.threshold - int64(value)*int64(fields[i])
		unstable := int64(uint64(changes-shortfall) >> 63)
		changes += unstable
		ui := W(unstable) * value
		minusU[i], u[i], minusBoth[i], both[i] = -ui, ui, -ui-value, ui+value
		picks[i] = uint8(2*unstable) + uint8(value+1)/2
		t.weights[i*t.stride+i] = -changePerPattern * W(unstable) // so that the change brings the diagonal to 0
	}
	kernel.AddAndDot(t.fields, t.weights, t.changes, t.picks, next)
	return changes
}
