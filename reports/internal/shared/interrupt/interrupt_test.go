package interrupt

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestRunLeavesStuckWorkBehind(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Run(ctx, func(context.Context) (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRunWaitsForAHoldAndAllowsNoLaterOne(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var cleaned atomic.Bool
	later := make(chan error, 1)
	_, err := Run(ctx, func(ctx context.Context) (int, error) {
		release, err := Hold(ctx)
		if err != nil {
			return 0, err
		}
		cancel()
		time.Sleep(2 * gracePeriod)
		cleaned.Store(true)
		release()
		_, err = Hold(ctx)
		later <- err
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) || !cleaned.Load() || <-later == nil {
		t.Errorf("got %v; cleaned up: %v", err, cleaned.Load())
	}
}

func TestWriterEndsItsLineAndThenFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var out strings.Builder
	w := Writer(ctx, &out)
	fmt.Fprint(w, "one\ntw")
	cancel()
	for _, text := range []string{"o\nthree\n", "four\n"} {
		if _, err := fmt.Fprint(w, text); !errors.Is(err, context.Canceled) || out.String() != "one\ntwo\n" {
			t.Errorf("%q gives %v after %q", text, err, out.String())
		}
	}
}
