package main

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/mlam/mlam/fixtures"
)

// startLoad starts this program again as the load, which cannot outlive it.
func startLoad() (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, "-load")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() {
		stdin.Close()
		_ = cmd.Wait() // Ctrl-C may have ended it first
	}, cmd.Start()
}

// loadInBursts has every core sweep memory, and then rest, each for 0.05 to
// 1 second, until stdin ends.
func loadInBursts(stdin io.Reader) {
	go func() {
		rng := fixtures.NewRand(1)
		const leastMillis, mostMillis, pastTheCaches, wordBytes = 50, 1000, 16 << 20, 8
		period := func() time.Duration {
			return time.Duration(leastMillis+rng.IntN(mostMillis-leastMillis)) * time.Millisecond
		}
		buffers := make([][pastTheCaches]byte, runtime.GOMAXPROCS(0))
		for {
			end := time.Now().Add(period())
			var cores sync.WaitGroup
			for core := range buffers {
				cores.Go(func() {
					for time.Now().Before(end) {
						for i := 0; i < len(buffers[core]); i += wordBytes {
							buffers[core][i]++
						}
					}
				})
			}
			cores.Wait()
			time.Sleep(period())
		}
	}()
	_, _ = io.Copy(io.Discard, stdin) // an error ends it as well
}
