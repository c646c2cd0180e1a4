package packed

import (
	"context"

	"github.com/mlam/mlam/impls"
)

// InGroups is the frame of a RetrieveBatch that works on several queries at
// once. It validates up to size queries, hands their range to answer, and so on.
func InGroups(ctx context.Context, shape impls.Shape, dst, queries []impls.Word, size int, answer func(first, end int)) error {
	for first := 0; first < len(queries); first += size {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+size, len(queries))
		for i := first; i < end; i++ {
			if err := shape.CheckQuery(dst[i], queries[i]); err != nil {
				return &impls.QueryError{Index: i, Err: err}
			}
		}
		answer(first, end)
	}
	return nil
}
