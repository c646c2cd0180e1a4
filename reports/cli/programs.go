package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/impls/external"
	"github.com/mlam/mlam/reports/eval"
)

// programFlags are --exec and --timeout, for every subcommand that takes memories in other languages.
// The subcommand calls register once, and defers close when it runs.
type programFlags struct {
	commands []string
	timeout  time.Duration
	programs []*external.Program // one for each command, once open has been called
}

func (f *programFlags) register(cmd *cobra.Command, timeout time.Duration) {
	cmd.Flags().StringArrayVar(&f.commands, "exec", nil, "the `command` line of a memory in another language, as in 'python3 mine.py'")
	cmd.Flags().DurationVar(&f.timeout, "timeout", timeout, "how long a program of --exec may take over one reply")
}

// open checks the flags and makes the programs, which start when they are first asked.
func (f *programFlags) open() error {
	if f.timeout <= 0 {
		return fmt.Errorf("--timeout is %v, want a time above 0", f.timeout)
	}
	for _, command := range f.commands {
		if strings.TrimSpace(command) == "" {
			return errors.New("--exec is empty, want a command such as 'python3 mine.py'")
		}
		f.programs = append(f.programs, &external.Program{Command: command, Timeout: f.timeout})
	}
	return nil
}

func (f *programFlags) close() {
	for _, program := range f.programs {
		program.Close()
	}
}

// contenders opens the programs, and returns each as the model "exec" with its command as the implementation.
func (f *programFlags) contenders(ctx context.Context) (all []eval.Contender, err error) {
	if err := f.open(); err != nil {
		return nil, err
	}
	for _, program := range f.programs {
		all = append(all, eval.Contender{Model: "exec", Impl: program.Command, Build: program.Builder(ctx)})
	}
	return all, nil
}
