// Package turns runs the benchmarks of a test binary a few iterations at a time, so
// that two binaries can take turns on one core and meet the same machine.
//
// The binary is built with [WriteOverlay], which adds the folder _testing to Go's
// package testing. The code under test, and its benchmarks, are compiled as they are.
package turns

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/process"
)

// anyCore is the Core of a Process that waits wherever the system puts it.
const anyCore = -1

// A Cost is what some iterations took on the clock.
type Cost struct{ Nanoseconds, Allocs, Bytes float64 }

// A Turn is the result of one request.
type Turn struct {
	Cost
	Wall time.Duration // from the request to the reply

	// The rest is known once the benchmark has returned.
	Processed   int64              // as given to b.SetBytes
	Metrics     map[string]float64 // as given to b.ReportMetric
	Loops       bool               // it uses b.Loop
	ReadElapsed bool               // it has called b.Elapsed
}

// The operations, as _testing/mlam.go numbers them.
const (
	leave = iota
	call
	open
	resume
	share
	count
	finish
)

// A reply starts with the mark.
const mark, endOfOutput = "\x00mlam ", "end\n"

const (
	requestBytes = 3 * 8    // an operation, its number and a core
	longestReply = 64 << 10 // a longer line is a benchmark's own
)

// A Process is a running test binary. It waits at one benchmark at a time, in its own order.
type Process struct {
	Core int // on which it waits for its next turn

	requests, output *os.File
	replies          *bufio.Reader
	reply            []string // the last, in words; nil after the end of the output
	thread           int      // that sent it
	askedAt          atomic.Pointer[time.Time]
	stop             context.CancelCauseFunc
	ended            chan struct{}
	exit             error
}

// Start starts a test binary on the benchmarks that a pattern selects. The binary
// is stopped if a request takes longer than timeout. [Process.Close] must follow.
func Start(ctx context.Context, place process.Place, path, pattern string, timeout time.Duration) (*Process, error) {
	ctx, stop := context.WithCancelCause(ctx)
	p := &Process{Core: anyCore, stop: stop, ended: make(chan struct{})}
	cmd := place.Command(ctx, path, "-test.run=^$", "-test.v", "-test.paniconexit0", "-test.bench="+pattern)
	cmd.Env = append(cmd.Env, "MLAM_TAKE_TURNS=1")
	stdin, requests, inErr := os.Pipe()
	output, stdout, outErr := os.Pipe()
	cmd.Stdin, cmd.Stdout = stdin, stdout
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	stdin.Close()
	if err != nil {
		stop(nil)
		return nil, errors.Join(err, requests.Close(), output.Close(), stdout.Close())
	}
	output.Fd() // makes a read wait in the kernel, which wakes the thread sooner than Go's poller would
	p.requests, p.output, p.replies = requests, output, bufio.NewReaderSize(output, longestReply)
	go func() {
		exit := process.Wait(cmd)
		p.exit = cmp.Or(context.Cause(ctx), exit)
		close(p.ended)
		_, _ = stdout.WriteString("\n" + mark + endOfOutput) // which a child that lives on could hold off for ever
		stdout.Close()
	}()
	go p.watch(timeout)
	p.askedAt.Store(new(time.Now()))
	p.read()
	return p, nil
}

// watch stops a process that hangs. A timer for each request would disturb the turns.
func (p *Process) watch(timeout time.Duration) {
	const looksPerTimeout = 4
	for {
		select {
		case <-p.ended:
			return
		case <-time.After(timeout / looksPerTimeout):
		}
		if at := p.askedAt.Load(); at != nil && time.Since(*at) > timeout {
			p.stop(fmt.Errorf("no result after %v", timeout))
		}
	}
}

// read waits for the next reply, and passes over what benchmarks print.
func (p *Process) read() {
	defer p.askedAt.Store(nil)
	for {
		line, err := p.replies.ReadSlice('\n')
		reply, isReply := bytes.CutPrefix(line, []byte(mark))
		if string(reply) == endOfOutput && isReply {
			err = io.EOF
		}
		if isReply && err == nil {
			words := strings.Fields(string(reply))
			p.reply, p.thread = words[:len(words)-1], int(parse(words[len(words)-1]))
			return
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			p.reply = nil
			<-p.ended
			return
		}
	}
}

func (p *Process) ask(operation int, number int64) time.Duration {
	request := make([]byte, 0, requestBytes)
	for _, field := range []int64{int64(operation), number, int64(p.Core)} {
		request = binary.LittleEndian.AppendUint64(request, uint64(field))
	}
	start := time.Now()
	p.askedAt.Store(&start)
	_, _ = p.requests.Write(request) // if the process has ended, read finds that out
	p.read()
	return time.Since(start)
}

func (p *Process) says(kind string) bool { return len(p.reply) > 1 && p.reply[0] == kind }

// Seek moves on to the next benchmark that is wanted, through those that are its
// parents, and returns its name without "Benchmark". It returns false if there is none.
func (p *Process) Seek(isWanted, isParent func(name string) bool) (string, bool) {
	p.Core = anyCore // so that two sides can set up at once
	for p.reply != nil {
		name := strings.TrimPrefix(p.reply[1], "Benchmark")
		switch {
		case p.says("next") && isWanted(name):
			return name, true
		case p.says("next") && isParent(name):
			p.ask(call, 1)
		default:
			p.ask(leave, 0)
		}
	}
	return "", false
}

// Close lets the binary clean up and end, and returns an error if anything in it failed.
func (p *Process) Close() error {
	never := func(string) bool { return false }
	p.Seek(never, never)
	p.stop(nil)
	return errors.Join(p.exit, p.requests.Close(), p.output.Close())
}

// Call calls the benchmark's function for so many iterations.
func (p *Process) Call(iterations int) (Turn, error) {
	return p.turn(call, int64(iterations), "called")
}

// Open calls the function of a benchmark that uses b.Loop, and pauses it after one iteration.
func (p *Process) Open() (Turn, error) { return p.turn(open, 0, "paused") }

// Resume runs more iterations of the paused loop. It reports only their time.
func (p *Process) Resume(iterations int) (Turn, error) {
	return p.turn(resume, int64(iterations), "paused")
}

// Share is Resume for two processes at once, which stay on their Core. Call it within [Interleave].
func (p *Process) Share(iterations int) (Turn, error) {
	shortenSlice(p.thread)
	return p.turn(share, int64(iterations), "paused")
}

// Count reports the allocations of the paused loop so far. Its nanoseconds are those
// that the process has used on all cores, or 0 on a system that has no [Process.Share].
func (p *Process) Count() (Turn, error) { return p.turn(count, 0, "counted") }

// Finish ends the paused loop and lets the function return. To the function, each iteration took so long.
func (p *Process) Finish(nanoseconds float64) (Turn, error) {
	picoseconds := int64(1000 * nanoseconds)
	return p.turn(finish, picoseconds, "called")
}

func (p *Process) turn(operation int, number int64, want string) (Turn, error) {
	t := Turn{Wall: p.ask(operation, number)}
	if !p.says(want) {
		return t, errors.New("failed or hung")
	}
	figures := slices.Concat(p.reply[1:], []string{"0", "0"}) // a pause reports no allocations
	t.Cost = Cost{Nanoseconds: parse(figures[0]), Allocs: parse(figures[1]), Bytes: parse(figures[2])}
	if want != "called" {
		return t, nil
	}
	// After the cost, a call reports its bytes processed, two flags, and then pairs of a unit and a value.
	t.Processed, t.Loops, t.ReadElapsed = int64(parse(figures[3])), figures[4] == "true", figures[5] == "true"
	t.Metrics = map[string]float64{}
	for pairs := p.reply[7:]; len(pairs) >= 2; pairs = pairs[2:] {
		t.Metrics[pairs[0]] = parse(pairs[1])
	}
	return t, nil
}

func parse(figure string) float64 {
	value, _ := strconv.ParseFloat(figure, 64) // strconv wrote it
	return value
}
