package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// OnSignal returns a context that Ctrl-C, a termination request or a
// closed terminal cancels. Further signals are ignored for a few seconds, so
// that a double Ctrl-C does not cut the cleaning up short.
func OnSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	const ignoreFor = 3 * time.Second
	context.AfterFunc(ctx, func() { time.AfterFunc(ignoreFor, stop) })
	return ctx
}
