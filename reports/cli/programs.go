package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/impls/external"
)

// programFlags are --exec and --timeout, for every subcommand that takes memories in other languages.
type programFlags struct {
	commands []string
	timeout  time.Duration
}

func (f *programFlags) add(cmd *cobra.Command, timeout time.Duration) {
	cmd.Flags().StringArrayVar(&f.commands, "exec", nil, "the command `CMD` of a memory in another language (see impls/external)")
	cmd.Flags().DurationVar(&f.timeout, "timeout", timeout, "how long a program of --exec may take over one reply")
}

// programs returns one for each --exec, not yet started, and the function that ends them all.
func (f *programFlags) programs() (programs []*external.Program, closeAll func(), err error) {
	if f.timeout <= 0 {
		return nil, nil, fmt.Errorf("--timeout is %v, want a time above 0", f.timeout)
	}
	for _, command := range f.commands {
		if strings.TrimSpace(command) == "" {
			return nil, nil, errors.New("--exec is empty, want a command such as 'python3 mine.py'")
		}
		programs = append(programs, &external.Program{Command: command, Timeout: f.timeout})
	}
	return programs, func() {
		for _, program := range programs {
			program.Close()
		}
	}, nil
}
