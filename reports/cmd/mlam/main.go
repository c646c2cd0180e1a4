// Command mlam evaluates associative memories and judges their benchmarks.
// Run "mlam --help" for its subcommands.
package main

import "github.com/mlam/mlam/reports/cli"

func main() { cli.Main() }
