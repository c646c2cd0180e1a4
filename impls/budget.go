package impls

import (
	"errors"
	"fmt"
	"math"
)

// The budgets that apply when no option sets them.
const (
	DefaultBudget     = 4 << 30
	DefaultTrieBudget = 256 << 20
)

// ErrTooLarge is what a Builder wraps when the memory would exceed its budget.
var ErrTooLarge = errors.New("too large")

// Limits are the budgets of a Builder, in bytes.
type Limits struct{ Budget, TrieBudget int64 }

// An Option changes one of the Limits.
type Option func(*Limits)

// Budget sets the size past which a Builder fails with ErrTooLarge.
func Budget(bytes int64) Option { return func(l *Limits) { l.Budget = bytes } }

// TrieBudget sets how much ml's trie may spend on further orderings of the
// positions. It always holds one, if the Budget allows.
func TrieBudget(bytes int64) Option { return func(l *Limits) { l.TrieBudget = bytes } }

// NewLimits applies options to the defaults.
func NewLimits(options ...Option) Limits {
	limits := Limits{Budget: DefaultBudget, TrieBudget: DefaultTrieBudget}
	for _, option := range options {
		option(&limits)
	}
	return limits
}

// Admit returns ErrTooLarge, with both figures, if what needs more bytes than
// the budget. A Builder calls it before it allocates. The size is a float64
// because it can pass any integer: n! tries, for one.
func (l Limits) Admit(what string, bytes float64) error {
	budget := float64(min(l.Budget, math.MaxInt)) // which is less on a 32-bit machine
	if bytes <= budget {
		return nil
	}
	return fmt.Errorf("%w: %s needs %s and the budget is %s", ErrTooLarge, what, size(bytes), size(budget))
}

func size(bytes float64) string {
	switch {
	case math.IsInf(bytes, 0):
		return "more than 1e308 bytes"
	case bytes >= 1<<60:
		return fmt.Sprintf("%.3g bytes", bytes)
	case bytes < 1<<10:
		return fmt.Sprintf("%.0f bytes", bytes)
	}
	power := math.Ilogb(bytes) / 10
	return fmt.Sprintf("%.0f bytes (%.1f %ciB)", bytes, math.Ldexp(bytes, -10*power), "KMGTP"[power-1])
}
