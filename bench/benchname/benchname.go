// Package benchname reads the names of benchmarks, such as
//
//	Retrieve/model=ml/impl=trie/set=uniform/A=256/n=8/m=10000/q=erase4-2
//
// as benchstat does. Every name here lacks the prefix "Benchmark".
package benchname

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"
)

// SplitProcs cuts a name before what looks like a GOMAXPROCS suffix, such as "-2".
func SplitProcs(name string) (stem, suffix string) {
	if _, parts := benchfmt.Name(name).Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		suffix = string(parts[len(parts)-1])
	}
	return strings.TrimSuffix(name, suffix), suffix
}

// Procs returns the GOMAXPROCS that a suffix stands for. Go test prints none for 1.
func Procs(suffix string) string { return cmp.Or(strings.TrimPrefix(suffix, "-"), "1") }

// Parent returns the benchmark whose b.Run made this one, if there is one.
func Parent(stem string) (parent string, ok bool) {
	n := Parse(stem)
	return n[:len(n)-1].String(), len(n) > 1
}

// Pattern returns the -bench pattern that selects one benchmark.
func Pattern(stem string) string {
	return "^Benchmark" + strings.Join(Parse(regexp.QuoteMeta(stem)), "$/^") + "$"
}

// A Name is the parts of a name: the function's, and then each "key=value" or plain word.
type Name []string

// Parse reads a name that has no GOMAXPROCS suffix, so an ending such as "-512" stays in its part.
func Parse(stem string) Name {
	base, parts := withoutSuffix(stem).Parts()
	n := Name{string(base)}
	for _, part := range parts[:len(parts)-1] {
		n = append(n, string(part[len("/"):]))
	}
	return n
}

// withoutSuffix adds an empty last part, which keeps x/perf from finding a suffix.
func withoutSuffix(stem string) benchfmt.Name { return benchfmt.Name(stem + "/") }

// String is the inverse of [Parse].
func (n Name) String() string { return strings.Join(n, "/") }

// Index returns the place of a key's first part, or -1.
func (n Name) Index(key string) int {
	return slices.IndexFunc(n, func(part string) bool { return strings.HasPrefix(part, key+"=") })
}

// Replace returns the name with other parts, or none, in place of a key's. It does not change n.
func (n Name) Replace(key string, parts ...string) Name {
	if i := n.Index(key); i >= 0 {
		return slices.Concat(n[:i], parts, n[i+1:])
	}
	return n
}

// Values are what a name gives the keys that package bench writes. A key that it lacks has "".
type Values struct{ Model, Impl, Set, Alphabet, Length, Count, Query string }

var (
	projection, _ = new(benchproc.ProjectionParser).Parse("/model,/impl,/set,/A,/n,/m,/q", nil) // the expression is valid
	projecting    sync.Mutex
)

// Values reads the keys.
func (n Name) Values() Values {
	projecting.Lock()
	defer projecting.Unlock()
	key := projection.Project(&benchfmt.Result{Name: withoutSuffix(n.String())})
	var v Values
	for i, value := range []*string{&v.Model, &v.Impl, &v.Set, &v.Alphabet, &v.Length, &v.Count, &v.Query} {
		*value = key.Get(projection.Fields()[i])
	}
	return v
}
