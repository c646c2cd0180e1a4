package interrupt

import (
	"context"
	"errors"
	"testing"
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
