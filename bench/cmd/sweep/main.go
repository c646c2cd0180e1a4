// Command sweep looks for the inputs on which an implementation is slowest beside its model's reference.
package main

import "github.com/mlam/mlam/bench/sweep"

func main() { sweep.Main() }
