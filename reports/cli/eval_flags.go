package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/external"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/eval/record"
	"github.com/mlam/mlam/reports/internal/shared/figure"
)

// experimentFlags are those that eval and capacity share: the words, the channels and the contenders.
type experimentFlags struct {
	alphabets, lengths numberList
	kinds              []string
	words              wordsFlags

	erased, flipped amountList
	channels        []string

	models, impls []string
	exec          programFlags
	memory        byteSize
	seed          uint64

	out     string
	figures figure.Format
}

func (f *experimentFlags) register(cmd *cobra.Command) {
	f.memory = impls.DefaultBudget
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(&f.alphabets, "alphabet", "alphabet size, A: "+numberListHelp)
	flags.Var(&f.lengths, "length", "word length, n: a list or a range")
	flags.StringArrayVar(&f.kinds, "set", nil, "the `kind` of random words: uniform, sparse:8, biased:0.2 or correlated:0.3; may be repeated")
	flags.Var(&f.erased, "erased", "erased symbols a query, r: a list or a range, of counts or percentages")
	flags.Var(&f.flipped, "flipped", "changed symbols a query: a list or a range, of counts or percentages")
	flags.StringArrayVar(&f.channels, "channel", nil,
		"a `channel` such as noise:0.05, drop:4, mask:50%, blank:50%, block:8x8 or unseen, or several joined by +; may be repeated")
	flags.StringArrayVar(&f.models, "model", nil, "a `model` as name[:key=value,...]; may be repeated (default: each model)")
	flags.StringSliceVar(&f.impls, "impl", nil, "an implementation's `name`; may be repeated (default: the quickest that fits --memory)")
	f.exec.register(cmd, external.DefaultTimeout)
	flags.Uint64Var(&f.seed, "seed", 0, "fixes the sets and the queries")
	flags.Var(&f.memory, "memory", "the most that one memory may hold")
	flags.StringVar(&f.out, "out", "", "also write the tables, as CSV, Markdown and LaTeX, and the figures to this `folder`")
	addFiguresFlag(cmd, &f.figures)
	f.words.register(cmd)
	cmd.MarkFlagsOneRequired("erased", "flipped", "channel")
}

// openOutput returns nil without --out.
func (f *experimentFlags) openOutput(cmd *cobra.Command, files record.Files) (*record.Output, error) {
	if f.out == "" {
		return nil, nil
	}
	return record.OpenOutput(f.out, files, f.figures, inputs(cmd, dataset.Files(f.words.path)...)...)
}

// sweeps returns one for each kind of set and shape, with no counts or trials. If the words of
// a file are to be stored whole, it refuses at once those that no contender can hold.
func (f *experimentFlags) sweeps(cmd *cobra.Command, whole bool) ([]eval.Sweep, error) {
	channels, err := f.parseChannels()
	if err != nil {
		return nil, err
	}
	programs, err := f.exec.contenders(cmd.Context())
	if err != nil {
		return nil, err
	}
	base := eval.Sweep{
		Channels: channels, Contenders: append(f.contenders(), programs...),
		Seed: f.seed, Options: []impls.Option{impls.Budget(int64(f.memory))},
	}
	if err := checkRows(len(f.kinds), len(f.alphabets), len(f.lengths), len(channels), len(base.Contenders)); err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("words") {
		return f.sweepsOfFile(cmd, base, whole)
	}
	return f.randomSweeps(cmd, base)
}

// checkRows takes the lengths of the lists whose product is the number of rows. An empty list stands for one default.
func checkRows(lists ...int) error {
	rows := 1.0
	for _, length := range lists {
		rows *= float64(max(1, length))
	}
	if rows > eval.MaxRows {
		return fmt.Errorf("the flags make %.0f rows or more, and the limit is %d", rows, eval.MaxRows)
	}
	return nil
}

func (f *experimentFlags) parseChannels() (channels []fixtures.Channel, err error) {
	if err := checkRows(len(f.erased), len(f.flipped)); err != nil {
		return nil, err
	}
	var names []string
	if len(f.erased)+len(f.flipped) > 0 {
		for _, erased := range f.erased.orZero() {
			for _, flipped := range f.flipped.orZero() {
				names = append(names, "erase:"+erased+"+flip:"+flipped)
			}
		}
	}
	for _, name := range append(names, f.channels...) {
		channel, err := fixtures.ParseChannel(name)
		if err != nil {
			return nil, err
		}
		channels = append(channels, channel)
	}
	return channels, nil
}

func (f *experimentFlags) contenders() (named []eval.Contender) {
	if f.impls == nil {
		return eval.Models(f.models...)
	}
	for _, contender := range eval.Models(f.models...) {
		for _, impl := range f.impls {
			named = append(named, eval.Contender{Model: contender.Model, Impl: impl})
		}
	}
	return named
}

// An amountList is a flag's counts of symbols and percentages of the length, such as 1..3,12.5%,20..50:10%.
type amountList []string

func (l *amountList) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		digits, unit := strings.ReplaceAll(item, "%", ""), ""
		if digits != item {
			unit = "%"
		}
		var numbers numberList
		rangeErr := numbers.Set(digits)
		for _, number := range numbers {
			*l = append(*l, fmt.Sprint(number, unit))
		}
		if rangeErr != nil { // a percentage need not be whole
			if _, err := fixtures.ParseChannel("erase:" + item); err != nil || unit == "" || strings.Contains(item, "+") {
				return rangeErr
			}
			*l = append(*l, item)
		}
		if len(*l) > maxListed {
			return fmt.Errorf("a list holds at most %d numbers", maxListed)
		}
	}
	return nil
}

func (l *amountList) String() string { return strings.Join(*l, ",") }

func (*amountList) Type() string { return "list" }

func (l *amountList) orZero() []string {
	if len(*l) == 0 {
		return []string{"0"}
	}
	return *l
}
