package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/external"
	"github.com/mlam/mlam/props"
)

type checkFlags struct {
	model, impl string
	exec        programFlags
	laws        []string
	exactTies   bool
	seed        uint64
	cases       int
}

func newCheck() *cobra.Command {
	const usualCases, usualTimeout = 100, 20 * time.Second
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check --model M [--impl I | --exec CMD]",
		Short: "Run a model's laws on one of its implementations, or on a program in any language",
		Long: `Run a model's laws on one of its implementations, or on a program in any language.
It prints a line a law and, for a broken one, a shrunk case and the command that replays it.

Exit 0 is that no law is broken, 1 that some law is, and 2 that the laws could not run.`,
		Example: `  mlam check --model hopfield --exec 'python3 mine.py'
  mlam check --model ml --impl index --law HeaviestWins --cases 1000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(requireFlags(cmd, "model"), f.validate(), f.exec.open()); err != nil {
				return err
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.model, "model", "", "the model, such as hopfield:rule=storkey; with --exec, any gives the laws of every memory")
	flags.StringVar(&f.impl, "impl", "", "the implementation to check (default "+catalog.Reference+")")
	f.exec.register(cmd, usualTimeout)
	flags.StringSliceVar(&f.laws, "law", nil, "run only these laws")
	flags.BoolVar(&f.exactTies, "exact-ties", false, "a program must also break ties as "+catalog.Reference+" does")
	flags.Uint64Var(&f.seed, "seed", 1, "fixes the cases")
	flags.IntVar(&f.cases, "cases", usualCases, "how many cases are drawn for each law")
	return cmd
}

func (f *checkFlags) validate() error {
	switch {
	case len(f.exec.commands) > 1, len(f.exec.commands) == 1 && f.impl != "":
		return errors.New("it checks one memory: give one --exec, or --impl")
	case f.seed == 0:
		return errors.New("--seed is 0, want 1 or more")
	case f.cases < 1:
		return fmt.Errorf("--cases is %d, want 1 or more", f.cases)
	case f.model == props.AnyModel && len(f.exec.commands) == 1:
		return nil
	}
	_, err := catalog.Parse(f.model)
	return err
}

// A checked is the memory whose laws are run.
type checked struct {
	build   impls.Builder
	options []props.Option
	restart func() // makes it forget the laws so far, so that one law alone can be replayed
}

func (f *checkFlags) run(cmd *cobra.Command) error {
	defer f.exec.close()
	var memory checked
	var err error
	if len(f.exec.programs) == 1 {
		memory, err = f.program(cmd, f.exec.programs[0])
	} else {
		memory, err = f.implementation()
	}
	if err != nil {
		return err
	}
	laws, err := f.selected(props.Laws(f.model, memory.options...))
	if err != nil {
		return err
	}
	return f.judge(cmd, laws, memory)
}

func (f *checkFlags) implementation() (checked, error) {
	const budget, trieBudget = 32 << 20, 4 << 20 // so that a memory of many tries is quick to build, or refuses
	impl := cmp.Or(f.impl, catalog.Reference)
	build, err := catalog.Builder(f.model, impl, impls.Budget(budget), impls.TrieBudget(trieBudget))
	memory := checked{build: build, options: []props.Option{props.ExactTies()}, restart: func() {}}
	if impl == catalog.Reference {
		memory.options = append(memory.options, props.IsReference())
	}
	return memory, err
}

func (f *checkFlags) program(cmd *cobra.Command, program *external.Program) (checked, error) {
	const repliesInACase = 100 // the program's own timeout comes first, and names the cause
	memory := checked{
		build:   program.Builder(cmd.Context()),
		options: []props.Option{props.IsProgram(), props.Timeout(max(program.Timeout, repliesInACase*program.Timeout))},
		restart: program.Close,
	}
	if f.exactTies {
		memory.options = append(memory.options, props.ExactTies())
	}
	return memory, tryProtocol(memory.build)
}

// tryProtocol puts one easy query, so that a program that does not speak the protocol gets one error, not one a law.
func tryProtocol(build impls.Builder) error {
	set, err := fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 8}, 2, 1)
	if err != nil {
		return err
	}
	memory, err := build(set)
	if impls.IsRefusal(err) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = memory.Retrieve(make(impls.Word, set.Shape().Length), set.Word(0))
	return err
}

// selected returns the laws that --law names, or all.
func (f *checkFlags) selected(laws []props.Law) ([]props.Law, error) {
	var names []string
	for _, law := range laws {
		names = append(names, law.Name)
	}
	for _, name := range f.laws {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no law %q: choose from %s", f.model, name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(laws, func(law props.Law) bool { return len(f.laws) > 0 && !slices.Contains(f.laws, law.Name) }), nil
}

func (f *checkFlags) judge(cmd *cobra.Command, laws []props.Law, memory checked) error {
	bar := newProgress(cmd)
	defer bar.clear()
	tally := map[string]int{}
	hung := false
	for i, law := range laws {
		bar.show(law.Name, i, len(laws))
		var err error
		verdict := props.Verdict{Skipped: "the memory hung in an earlier law"}
		if !hung {
			memory.restart()
			verdict, err = law.Judge(memory.build, f.seed, f.cases)
			hung = verdict.Hung
		}
		if err := cmp.Or(cmd.Context().Err(), err); err != nil {
			return err
		}
		record := newCheckRecord(law, verdict, f.replayCommand(cmd, law))
		tally[record.Verdict]++
		bar.clear()
		if err := record.print(cmd); err != nil {
			return err
		}
	}
	if !wantsJSON(cmd) {
		fmt.Fprintf(cmd.OutOrStdout(), "%d held, %d broken, %d skipped\n", tally[lawHolds], tally[lawBroken], tally[lawSkipped])
	}
	if tally[lawBroken] > 0 {
		return errNegative
	}
	return nil
}
