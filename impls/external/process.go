package external

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// exitTime is how long a program is given to end once its input is closed.
const exitTime = time.Second

// A process is one run of a program.
type process struct {
	input    io.WriteCloser
	replies  chan []byte  // the lines that start with {; closed at the end of the output
	maxReply atomic.Int64 // a longer line is cut short just past this
	log      tail

	cancelled func() error       // whether its builder's context has ended it
	cancel    context.CancelFunc // kills it, with all that it started
	exited    chan struct{}
	state     *os.ProcessState // once it has exited
	workers   sync.WaitGroup
}

func start(ctx context.Context, command, dir string) (*process, error) {
	ctx, cancel := context.WithCancel(ctx)
	p := &process{replies: make(chan []byte), cancelled: ctx.Err, cancel: cancel, exited: make(chan struct{})}
	p.maxReply.Store(spareReplyBytes)
	output, outputEnd := io.Pipe()
	cmd, err := p.launch(ctx, command, dir, outputEnd)
	if err != nil {
		cancel()
		return nil, err
	}
	p.workers.Go(func() { p.readReplies(ctx, output) })
	p.workers.Go(func() {
		_ = cmd.Wait() // the state says all that its error does
		p.state = cmd.ProcessState
		close(p.exited)
		outputEnd.Close()
	})
	return p, nil
}

func (p *process) launch(ctx context.Context, command, dir string, output io.Writer) (*exec.Cmd, error) {
	cmd, err := shell(ctx, command)
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, &p.log
	cmd.WaitDelay = exitTime // for a child of it that holds the pipes open
	p.input, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return cmd, cmd.Start()
}

// readReplies reads all the time, so that a program never blocks on its log lines.
func (p *process) readReplies(ctx context.Context, output io.ReadCloser) {
	defer close(p.replies)
	defer output.Close()
	for lines := bufio.NewReader(output); ; {
		reply, err := p.nextReply(lines)
		if len(reply) > 0 {
			select {
			case p.replies <- reply:
			case <-ctx.Done():
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// nextReply reads one line. It returns it if it is a reply, and logs it otherwise.
func (p *process) nextReply(lines *bufio.Reader) (reply []byte, err error) {
	first, err := lines.Peek(1)
	if err != nil {
		return nil, err
	}
	isReply := first[0] == '{'
	for {
		piece, err := lines.ReadSlice('\n')
		if isReply {
			reply = append(reply, piece...)
		} else {
			_, _ = p.log.Write(piece)
		}
		if !errors.Is(err, bufio.ErrBufferFull) || int64(len(reply)) > p.maxReply.Load() {
			return reply, err
		}
	}
}

// exchange makes a request. Its error goes on a sentence whose subject is the program.
func (p *process) exchange(ctx context.Context, r request, timeout time.Duration) error {
	p.maxReply.Store(r.maxReply)
	written := make(chan struct{}, 1)
	p.workers.Go(func() {
		_ = r.write(p.input) // it fails if the program has ended, which the lack of a reply shows
		written <- struct{}{}
	})
	timer := time.NewTimer(timeout)
	defer timer.Stop()

	var reply []byte
	for writing, replies := true, p.replies; writing || replies != nil; {
		select {
		case line, open := <-replies:
			if !open {
				return p.exitError()
			}
			reply, replies = line, nil
			if int64(len(reply)) > r.maxReply {
				return fmt.Errorf("printed a reply of over %d bytes, more than the request can need: %s", r.maxReply, excerpt(reply))
			}
		case <-written:
			writing = false
		case <-timer.C:
			return p.timeoutError(timeout)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return r.read(reply)
}

func (p *process) exitError() error {
	<-p.exited
	if p.state.ExitCode() == commandNotFound {
		return fmt.Errorf("was not found (%v)", p.state)
	}
	return fmt.Errorf("ended without a reply (%v)", p.state)
}

// A timeoutError is a [context.DeadlineExceeded] in other words.
type timeoutError string

func (e timeoutError) Error() string { return string(e) }
func (timeoutError) Unwrap() error   { return context.DeadlineExceeded }

// timeoutError tells a hang from a reply that sits in a buffer, which the program's exit flushes.
func (p *process) timeoutError(timeout time.Duration) error {
	if replied := p.closeInput(); replied {
		return timeoutError(fmt.Sprintf("gave no reply in %v, and gave one when its input was closed: it must read "+
			"a line at a time and flush each reply, as Python's print(reply, flush=True) does, or else it needs a longer timeout", timeout))
	}
	return timeoutError(fmt.Sprintf("gave no reply in %v: it hangs, or needs a longer timeout", timeout))
}

// closeInput asks the program to end, and waits a moment for that. It reports whether a reply came instead.
func (p *process) closeInput() (replied bool) {
	p.input.Close()
	select {
	case _, replied = <-p.replies:
	case <-time.After(exitTime):
	}
	return replied
}

// kill returns the end of the log, as the end of an error message.
func (p *process) kill() string {
	p.cancel()
	p.workers.Wait()
	return p.log.String()
}
