package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A theoryRecord is one line of mlam theory --json.
type theoryRecord struct {
	Alphabet int     `json:"alphabet"`
	Length   int     `json:"length"`
	Count    int     `json:"count"`
	Erased   int     `json:"erased"`
	Target   float64 `json:"target"`

	Error          theory.Number `json:"error"`
	ApproxError    theory.Number `json:"approx_error"`
	MaxCount       theory.Number `json:"max_count"`
	ApproxMaxCount theory.Number `json:"approx_max_count"`

	EntropyBits      float64 `json:"entropy_bits"`
	DenseEntropyBits float64 `json:"dense_entropy_bits"`
	ListBits         float64 `json:"list_bits"`

	GBNNBits      float64       `json:"gbnn_bits"`
	GBNNDensity   float64       `json:"gbnn_density"`
	GBNNAmbiguity theory.Number `json:"gbnn_one_step_error"`

	Neurons          int           `json:"hopfield_neurons"`
	HopfieldBits     float64       `json:"hopfield_bits"`
	FlipGaussian     theory.Number `json:"hopfield_flip_gaussian"`
	FlipExact        theory.Number `json:"hopfield_flip_exact"`
	FlipSelfCoupled  theory.Number `json:"hopfield_flip_exact_self_coupled"`
	CapacityGaussian int64         `json:"hopfield_capacity_gaussian,omitempty"`
	CapacityExact    int64         `json:"hopfield_capacity_exact,omitempty"`
}

func newTheory() *cobra.Command {
	var (
		shape          impls.Shape
		counts, erased numberList
		target         float64
	)
	cmd := &cobra.Command{
		Use:   "theory --alphabet A --length n --count m --erased r",
		Short: "Print the closed forms for uniform random sets",
		Long: `Print the closed forms for uniform random sets: the ML error, the entropy, and each
network's size and one-step error. Values outside float64's range keep their digits.`,
		Example: `  mlam theory --alphabet 256 --length 8 --count 15000 --erased 4
  mlam theory --alphabet 2 --length 1000 --count 104 --erased 0 --target 0.001 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := requireFlags(cmd, "alphabet", "length", "count", "erased"); err != nil {
				return err
			}
			return printTheory(cmd, shape, counts, erased, target)
		},
	}
	cmd.Flags().SortFlags = false
	addShapeFlags(cmd, &shape)
	cmd.Flags().Var(&counts, "count", "stored words, m: "+numberListHelp)
	cmd.Flags().Var(&erased, "erased", "erased symbols a query, r: a list or a range")
	cmd.Flags().Float64Var(&target, "target", 0.01, "the error for which to find the largest m")
	return cmd
}

func printTheory(cmd *cobra.Command, shape impls.Shape, counts, erasures []int, target float64) error {
	if _, err := theory.New(shape, int64(slices.Max(counts)), slices.Max(erasures)); err != nil {
		return err
	}
	gap := ""
	for _, count := range counts {
		for _, erased := range erasures {
			record, err := newTheoryRecord(shape, count, erased, target)
			if err := cmp.Or(err, cmd.Context().Err()); err != nil {
				return err
			}
			if wantsJSON(cmd) {
				err = printJSON(cmd, record)
			} else {
				_, err = io.WriteString(cmd.OutOrStdout(), gap+record.text())
			}
			if err != nil {
				return err
			}
			gap = "\n"
		}
	}
	return nil
}

func newTheoryRecord(shape impls.Shape, count, erased int, target float64) (theoryRecord, error) {
	e, err := theory.New(shape, int64(count), erased)
	if err != nil {
		return theoryRecord{}, err
	}
	r := theoryRecord{
		Alphabet: shape.Alphabet, Length: shape.Length, Count: count, Erased: erased, Target: target,
		Error: e.MLError(), ApproxError: e.ApproxMLError(),
		EntropyBits: e.Entropy(), DenseEntropyBits: e.DenseEntropy(), ListBits: e.ListBits(),
		GBNNBits: e.GBNNBits(), GBNNDensity: e.GBNNDensity(), GBNNAmbiguity: e.GBNNAmbiguity(),
		Neurons: e.Neurons(), HopfieldBits: e.HopfieldBits(),
	}
	// An ensemble's N and m are valid, and a target of ½ or more has no capacity to show.
	r.FlipGaussian, _ = theory.Gaussian.Chance(r.Neurons, int64(count))
	r.FlipExact, _ = theory.Exact.Chance(r.Neurons, int64(count))
	r.FlipSelfCoupled, _ = theory.ExactSelfCoupled.Chance(r.Neurons, int64(count))
	r.CapacityGaussian, _ = theory.Gaussian.Capacity(r.Neurons, target)
	r.CapacityExact, _ = theory.Exact.Capacity(r.Neurons, target)
	r.MaxCount, r.ApproxMaxCount, err = e.MaxCount(target)
	return r, err
}

func (r theoryRecord) text() string {
	const digits = 10
	t := table.New(fmt.Sprintf("A=%d, n=%d, m=%d, r=%d", r.Alphabet, r.Length, r.Count, r.Erased), "value")
	add := func(name string, value theory.Number) { t.Add(name, value.Text(digits)) }
	add("ML error, equation (2)", r.Error)
	add("ML error, equation (4)", r.ApproxError)
	add(fmt.Sprint("largest m with ML error at most ", r.Target), r.MaxCount)
	add("the same by Remark 5", r.ApproxMaxCount)
	add("entropy H, bits", theory.Float(r.EntropyBits))
	add("H as m grows with A^n/m fixed", theory.Float(r.DenseEntropyBits))
	add("H for small m, and an ordered list", theory.Float(r.ListBits))
	add("GBNN bits", theory.Float(r.GBNNBits))
	add("GBNN density", theory.Float(r.GBNNDensity))
	add("GBNN ambiguous after one step", r.GBNNAmbiguity)
	t.Add("Hopfield neurons", strconv.Itoa(r.Neurons))
	add("Hopfield bits", theory.Float(r.HopfieldBits))
	add("Hopfield flip chance, Gaussian", r.FlipGaussian)
	add("Hopfield flip chance, exact", r.FlipExact)
	add("the same with self-coupling", r.FlipSelfCoupled)
	if r.CapacityExact > 0 {
		t.Add(fmt.Sprint("largest m with flip chance at most ", r.Target), strconv.FormatInt(r.CapacityExact, 10))
		t.Add("the same, Gaussian", strconv.FormatInt(r.CapacityGaussian, 10))
	}
	return t.Text()
}
