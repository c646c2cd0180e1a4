// Package cli is the mlam command. A program that registers models of its own
// with package catalog, and then calls [Main], is an mlam that has them too.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/internal/shared/interrupt"
)

const (
	exitSuccess      = 0
	exitNegative     = 1
	exitError        = 2
	exitInconclusive = 3
)

// errNegative ends a subcommand that has already printed its answer, a
// regression, a broken law or no match, with exit code 1 and no further message.
var errNegative = errors.New("negative answer")

// errInconclusive is the same for a comparison that neither passed nor found a regression, with exit code 3.
var errInconclusive = errors.New("inconclusive")

func subcommands() []*cobra.Command {
	return []*cobra.Command{
		newCompare(),
		newReport(),
		newReportProgress(),
		newRecall(),
		newTheory(),
		newEval(),
		newCheck(),
		newCapacity(),
		newReproduce(),
	}
}

// Main is the mlam command, with every model and implementation that has been
// registered with the catalog. It does not return.
func Main() {
	os.Exit(Run(interrupt.OnSignal(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Run executes a command line, without the program's name, and returns its
// exit code: 0 for success, 1 for a regression, a broken law or no match, 2 for an
// error, 3 for an inconclusive comparison.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(interrupt.Writer(ctx, stdout))
	root.SetErr(stderr)

	cmd, err := execute(ctx, root, args)
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, errNegative):
		return exitNegative
	case errors.Is(err, errInconclusive):
		return exitInconclusive
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	printError(ctx, stderr, cmd, err)
	return exitError
}

// execute runs the subcommand that args name. Once ctx is cancelled it returns
// ctx's error, whatever the subcommand is doing, and waits only for an [interrupt.Hold].
func execute(ctx context.Context, root *cobra.Command, args []string) (*cobra.Command, error) {
	named, _, _ := root.Find(args) // the root, if they name none
	ran, err := interrupt.Run(ctx, root.ExecuteContextC)
	return cmp.Or(ran, named), cmp.Or(ctx.Err(), err)
}

// printError gives up after an interruption, since standard error may be a full pipe.
func printError(ctx context.Context, stderr io.Writer, cmd *cobra.Command, err error) {
	_, _ = interrupt.Run(ctx, func(context.Context) (int, error) {
		return fmt.Fprintf(stderr, "%s: %v\n", cmd.CommandPath(), err)
	})
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "mlam",
		Short: "Evaluate associative memories and judge their benchmarks",
		Long: `Evaluate associative memories and judge their benchmarks.

Exit 0 is success, 1 a regression, a broken law or no match, 2 an error, 3 an inconclusive comparison.`,
		Example:       "  mlam theory --alphabet 256 --length 8 --count 15000 --erased 4",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool(jsonFlag, false, "print one JSON object a line")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	root.AddCommand(subcommands()...)
	return root
}

// version is the module's version as the go command stamped it, which names
// the commit when there is no tag.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return info.Main.Version + " " + info.GoVersion
}
