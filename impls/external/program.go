// Package external makes a program in any language an [impls.Builder]:
//
//	program := &external.Program{Command: "python3 mine.py"}
//	defer program.Close()
//	build := program.Builder(ctx)
//
// The program reads requests and writes replies in JSON, one object a line. README.md has the protocol.
package external

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mlam/mlam/impls"
)

// DefaultTimeout is how long a Program may take over one reply, unless it has a Timeout.
const DefaultTimeout = time.Minute

// A Program is a command line that speaks the protocol. It runs as one process, which is
// started when it is first needed, and again after a failure or Close. It is safe for concurrent use.
type Program struct {
	Command string        // for the system's shell, exactly as the user wrote it
	Dir     string        // where it runs; empty for the current folder
	Timeout time.Duration // for one request and its reply

	mu      sync.Mutex // guards the fields below
	process *process   // nil if none is running
	held    *memory    // whose set the process has, or nil
}

// Builder returns the builder of the program's memories. A process holds one set at a time, so
// a memory stores its own again if another has been used since. Cancelling ctx stops the program.
func (p *Program) Builder(ctx context.Context) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.forgetIfCancelled()
		m := &memory{program: p, lifetime: ctx, set: set}
		reply, err := m.store(ctx)
		if err != nil {
			return nil, err
		}
		m.size = reply
		return m, nil
	}
}

// Close ends the process, if one is running, and every process that it started.
func (p *Program) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.process != nil {
		p.process.closeInput()
		p.stop()
	}
}

// stop returns the end of what the process logged.
func (p *Program) stop() string {
	log := p.process.kill()
	p.process, p.held = nil, nil
	return log
}

// forgetIfCancelled makes way for a new process, if the context of the builder that started this one has ended it.
func (p *Program) forgetIfCancelled() {
	if p.process != nil && p.process.cancelled() != nil {
		p.stop()
	}
}

// A request is a line to send, and what to do with the reply.
type request struct {
	op       string
	write    func(io.Writer) error
	maxReply int64                   // in bytes
	read     func(line []byte) error // may be called with any line that starts with {
}

// call makes a request. If it fails, the process is stopped, as it may be out of step.
func (p *Program) call(ctx, lifetime context.Context, r request) (err error) {
	if err := cmp.Or(ctx.Err(), lifetime.Err()); err != nil {
		return err
	}
	if p.process == nil {
		p.process, err = start(lifetime, p.Command, p.Dir)
		if err != nil {
			return fmt.Errorf("the program %q could not be started: %w", p.Command, err)
		}
	}
	err = p.process.exchange(ctx, r, cmp.Or(p.Timeout, DefaultTimeout))
	if err == nil {
		return nil
	}
	log := p.stop()
	if cancelled := cmp.Or(ctx.Err(), lifetime.Err()); cancelled != nil {
		return cancelled
	}
	return fmt.Errorf("the program %q, asked to %s, %w%s", p.Command, r.op, err, log)
}

// decode reads a reply into the struct that into points to.
func decode[Reply any](line []byte, into *Reply) error {
	err := json.Unmarshal(line, into)
	if err == nil {
		return nil
	}
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return fmt.Errorf("printed broken JSON (%w): %s", err, excerpt(line))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("gave %q a JSON %s where the protocol has none: %s", wrong.Field, wrong.Value, excerpt(line))
	}
	return err
}
