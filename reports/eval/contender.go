package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// A Contender is a memory to measure.
type Contender struct {
	// Model and Impl name an entry of the catalog. An empty Impl is, for each row, the quickest
	// that fits the budget. With a Build they are only labels, and Model may be anything.
	Model, Impl string

	// Build may be called from several goroutines at once. If it fails with
	// impls.ErrTooLarge or impls.ErrUnsupported, its rows say so and the others still run.
	// A memory that is an [impls.Batcher] is asked in batches, and an [impls.SelfTimer] is timed by its own clock.
	Build impls.Builder
}

// Models returns the catalog's models of these names, or with no names each of its models.
func Models(names ...string) (contenders []Contender) {
	if len(names) == 0 {
		names = catalog.Models()
	}
	for _, name := range names {
		contenders = append(contenders, Contender{Model: name})
	}
	return contenders
}

// A contender is a Contender with its description, which is zero if the catalog does not know its Model.
type contender struct {
	Contender
	model catalog.Model
}

func resolveContenders(given []Contender) (all []contender, err error) {
	if len(given) == 0 {
		given = Models()
	}
	for _, c := range given {
		model, err := catalog.Parse(c.Model)
		switch {
		case c.Build != nil:
			c.Model, c.Impl = cmp.Or(c.Model, "unnamed"), cmp.Or(c.Impl, "own")
		case err != nil:
			return nil, err
		default:
			c.Model = model.String()
		}
		all = append(all, contender{Contender: c, model: model})
	}
	return all, checkImpls(all)
}

// checkImpls refuses an implementation that none of its models has. Where only some lack it, their rows say so.
func checkImpls(all []contender) error {
	for _, c := range all {
		hasIt := func(other contender) bool {
			_, err := other.model.Impl(c.Impl)
			return other.Impl == c.Impl && err == nil
		}
		if c.Build == nil && c.Impl != "" && !slices.ContainsFunc(all, hasIt) {
			_, err := c.model.Impl(c.Impl)
			return err
		}
	}
	return nil
}

func (c contender) label() string { return Row{Model: c.Model, Impl: c.Impl}.Label() }

// A candidate is an implementation that a contender may use.
type candidate struct {
	name  string
	cost  describe.Cost
	build impls.Builder
}

// candidates returns those for a set that gets so many queries, the quickest first.
func (c contender) candidates(size describe.Size, queries int, options []impls.Option) (all []candidate) {
	if c.Build != nil { // it is taken to copy the words, and to look once at each
		return []candidate{{name: c.Impl, cost: describe.Cost{Store: size.Symbols(), Query: size.Count}, build: c.Build}}
	}
	// Sets and blocks of queries already keep every core busy.
	allowed := slices.DeleteFunc(c.model.ByCost(size, queries), func(impl catalog.Impl) bool {
		return impl.Name != catalog.Reference && impl.Cost(size).Parallel
	})
	if c.Impl != "" {
		named, err := c.model.Impl(c.Impl)
		if err != nil {
			refuse := func(*impls.Set) (impls.Memory, error) { return nil, fmt.Errorf("%w: %w", impls.ErrUnsupported, err) }
			return []candidate{{name: c.Impl, build: refuse}}
		}
		allowed = []catalog.Impl{named}
	}
	for _, impl := range allowed {
		all = append(all, candidate{name: impl.Name, cost: impl.Cost(size), build: impl.Builder(options...)})
	}
	return all
}

// A built is a candidate with its memory of a set, or else its refusal of it.
type built struct {
	candidate
	memory  impls.Memory
	refusal error
}

// buildFirst builds the first of the candidates that takes the set. If none does, it returns the refusal of the smallest.
func buildFirst(candidates []candidate, set *impls.Set) (smallest built, err error) {
	for i, c := range candidates {
		memory, err := c.build(set)
		if err == nil && memory == nil {
			err = errors.New("its builder returned neither a memory nor an error")
		}
		if !impls.IsRefusal(err) {
			return built{candidate: c, memory: memory}, err
		}
		if i == 0 || c.cost.Bytes < smallest.cost.Bytes {
			smallest = built{candidate: c, refusal: err}
		}
	}
	return smallest, nil
}
