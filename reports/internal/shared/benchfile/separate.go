package benchfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// One name can stand for several benchmarks in a file. This file tells them apart
// by their settings: the configuration lines, such as "variant: fast", and these
// three, which the layout of the file gives.
const (
	packageKey     = "Package"     // from the "ok" line that ends a package
	declarationKey = "Declaration" // first or second, where a package and its external tests declare one name
	blockKey       = "Block"       // the stretch of results, where nothing names a package
)

var clashes = map[string]string{
	packageKey:     "in two packages: keep the pkg: lines",
	declarationKey: "twice in one run, as when a package and its _test package both declare it: rename one",
	blockKey:       "in two places, with times far apart and no package named: keep the pkg: lines",
}

// A setting is the value that a key has from some result of a file on.
type setting struct {
	from  int
	value string
}

// set gives a key a value from a result on, which is not before that of its last one.
func (f *File) set(key, value string, from int) {
	if value != f.setting(key, from) {
		f.settings[key] = append(f.settings[key], setting{from: from, value: value})
	}
}

// setting returns the value of a key for one result, or "".
func (f *File) setting(key string, result int) string {
	later, _ := slices.BinarySearchFunc(f.settings[key], result+1, func(s setting, from int) int { return cmp.Compare(s.from, from) })
	if later == 0 {
		return ""
	}
	return f.settings[key][later-1].value
}

// stretches returns, for each name, its results from an index on. Those that
// stand together, with no other name and no end of a run between, are one stretch.
func (f *File) stretches(from int, runEnds []int) map[ID][][]int {
	found := map[ID][][]int{}
	for i := from; i < len(f.results); i++ {
		id := f.results[i].ID
		_, startsRun := slices.BinarySearch(runEnds, i)
		if i == from || startsRun || f.results[i-1].ID != id {
			found[id] = append(found[id], nil)
		}
		last := &found[id][len(found[id])-1]
		*last = append(*last, i)
	}
	return found
}

// markDeclarations finds the names that a finished run has twice. A run gives
// every benchmark as many results, and never comes back to one.
func (f *File) markDeclarations(from int) {
	stretches, fewest := f.stretches(from, nil), len(f.results)
	for _, own := range stretches {
		fewest = min(fewest, len(own[0]))
	}
	seen := map[ID]int{}
	for i := from; i < len(f.results); i++ {
		id, value := f.results[i].ID, ""
		own := stretches[id]
		apart := len(own) == 2 && len(own[0]) == fewest && len(own[1]) == fewest
		together := len(own) == 1 && len(own[0]) == 2*fewest
		if apart || together {
			value = fmt.Sprint(1 + seen[id]/fewest)
		}
		seen[id]++
		f.set(declarationKey, value, i)
	}
	f.set(declarationKey, "", len(f.results))
}

// markBlocks finds the names, of no known package, whose stretches cannot be
// repeated runs of one benchmark.
func (f *File) markBlocks(runEnds []int) {
	const farApart = 1.5
	values := make([]string, len(f.results))
	for id, stretches := range f.stretches(0, runEnds) {
		first := stretches[0][0]
		if id.Package != "" || f.setting(packageKey, first) != "" || f.setting(declarationKey, first) != "" {
			continue
		}
		var fastest, slowest []float64
		for _, stretch := range stretches {
			var times []float64
			for _, i := range stretch {
				times = append(times, f.results[i].Samples[Time]...)
			}
			if len(times) > 1 {
				fastest = append(fastest, slices.Min(times))
				slowest = append(slowest, slices.Max(times))
			}
		}
		if fastest == nil || slices.Max(fastest) < farApart*slices.Min(slowest) {
			continue
		}
		for block, stretch := range stretches {
			for _, i := range stretch {
				values[i] = fmt.Sprint(block + 1)
			}
		}
	}
	for i, value := range values {
		f.set(blockKey, value, i)
	}
}

// Separate gives a benchmark of its own to each setting under which one name has
// results, and names it as in "Get/variant=fast". It does so alike in all the
// files, and fails if that leaves a benchmark that cannot be matched.
//
// A key does not count if it changes with each sample, as in a log line, or if the
// files share none of its values, as with the date of a run.
func Separate(files ...*File) error {
	var keys []string
	for _, f := range files {
		keys = append(keys, f.changingKeys()...)
	}
	slices.Sort(keys)
	splitBy := map[ID][]string{}
	// Configuration lines, which are in lower case, come first. The layout counts only where they tell nothing apart.
	for _, key := range slices.Backward(slices.Compact(keys)) {
		counts := make([]map[ID]map[string]int, len(files))
		for i, f := range files {
			counts[i] = f.countByValue(key)
		}
		for i, f := range files {
			for _, id := range f.idsWithSeveral(key, counts[i]) {
				shared := sharesValue(counts, id)
				switch {
				case slices.Contains(splitBy[id], key), clashes[key] != "" && splitBy[id] != nil:
				case shared:
					splitBy[id] = append(splitBy[id], key)
				case clashes[key] != "":
					return fmt.Errorf("%s has Benchmark%s %s", f.Path, id.Name, clashes[key])
				}
			}
		}
	}
	for _, f := range files {
		f.group(splitBy)
	}
	return nil
}

// changingKeys returns the keys that change between two results of one name.
func (f *File) changingKeys() (keys []string) {
	last := map[ID]int{}
	for i, result := range f.results {
		last[result.ID] = i
	}
	lastOfEarlier := make([]int, len(f.results)+1) // the last result of any name that has one before an index
	for i, result := range f.results {
		lastOfEarlier[i+1] = max(lastOfEarlier[i], last[result.ID])
	}
	for key, settings := range f.settings {
		if slices.ContainsFunc(settings, func(s setting) bool { return s.from > 0 && lastOfEarlier[s.from] >= s.from }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// countByValue returns how many results each name has under each value of a key.
func (f *File) countByValue(key string) map[ID]map[string]int {
	counts := map[ID]map[string]int{}
	for i, result := range f.results {
		if counts[result.ID] == nil {
			counts[result.ID] = map[string]int{}
		}
		counts[result.ID][f.setting(key, i)]++
	}
	return counts
}

// idsWithSeveral returns, in the order of the file, the names that a key would split.
func (f *File) idsWithSeveral(key string, counts map[ID]map[string]int) (ids []ID) {
	for _, results := range table.GroupBy(f.results, func(b *Benchmark) ID { return b.ID }) {
		byValue := counts[results[0].ID]
		if len(byValue) < 2 {
			continue
		}
		isLayout := clashes[key] != ""
		if isLayout && byValue[""] == 0 || !isLayout && slices.Min(slices.Collect(maps.Values(byValue))) > 1 {
			ids = append(ids, results[0].ID)
		}
	}
	return ids
}

// sharesValue reports whether some value is in each of the files that have a name.
func sharesValue(counts []map[ID]map[string]int, id ID) bool {
	files, having := 0, map[string]int{}
	for _, byID := range counts {
		if byID[id] != nil {
			files++
		}
		for value := range byID[id] {
			having[value]++
		}
	}
	delete(having, "")
	return slices.Contains(slices.Collect(maps.Values(having)), files)
}

// group makes the file's benchmarks of its results.
func (f *File) group(splitBy map[ID][]string) {
	f.Benchmarks, f.byID = nil, nil
	for i, result := range f.results {
		named := *result
		for _, key := range splitBy[result.ID] {
			stem, procs := benchname.SplitProcs(named.Name)
			if value := f.setting(key, i); value != "" {
				named.Name = stem + "/" + strings.ToLower(key) + "=" + inName.Replace(value) + procs
			}
		}
		f.Add(&named)
	}
}

// inName keeps a value one part of a name.
var inName = strings.NewReplacer(" ", "_", "\t", "_", "/", "_")
