package interrupt

import (
	"bytes"
	"context"
	"io"
)

// Writer returns a writer that, once ctx is cancelled, ends the line that it has
// begun and then fails. So work that outlasts an interruption prints no result.
func Writer(ctx context.Context, w io.Writer) io.Writer { return &writer{ctx: ctx, out: w} }

type writer struct {
	ctx    context.Context
	out    io.Writer
	inLine bool
}

func (w *writer) Write(p []byte) (int, error) {
	cancelled := w.ctx.Err()
	if cancelled != nil && !w.inLine {
		return 0, cancelled
	}
	allowed := p
	if end := bytes.IndexByte(p, '\n'); cancelled != nil && end >= 0 {
		allowed = p[:end+1]
	}
	n, err := w.out.Write(allowed)
	if n > 0 {
		w.inLine = p[n-1] != '\n'
	}
	if err == nil && n < len(p) {
		err = cancelled
	}
	return n, err
}
