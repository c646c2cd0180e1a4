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
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() {
		lifeline.Close()
		_ = cmd.Wait() // Ctrl-C may have ended it first
	}, cmd.Start()
}

// loadInBursts has every core sweep memory, and then rest, each for 0.05 to
// 1 second, until lifeline ends.
func loadInBursts(lifeline io.Reader) {
	go func() {
		rng := fixtures.NewRand(1)
		spell := func() time.Duration { return time.Duration(50+rng.IntN(950)) * time.Millisecond }
		buffers := make([][16 << 20]byte, runtime.GOMAXPROCS(0))
		for {
			end := time.Now().Add(spell())
			var cores sync.WaitGroup
			for core := range buffers {
				cores.Go(func() {
					for time.Now().Before(end) {
						for i := 0; i < len(buffers[core]); i += 8 {
							buffers[core][i]++
						}
					}
				})
			}
			cores.Wait()
			time.Sleep(spell())
		}
	}()
	_, _ = io.Copy(io.Discard, lifeline) // an error ends it as well
}
