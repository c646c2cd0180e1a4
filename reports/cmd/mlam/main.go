// Command mlam evaluates associative memories and judges their benchmarks.
// Run "mlam --help" for its subcommands.
package main

import (
	"os"

	"github.com/mlam/mlam/reports/internal/cli"
)

func main() {
	os.Exit(cli.Run(cli.UntilInterrupted(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
