package report

import (
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A sighting is a benchmark in one file.
type sighting struct {
	id     benchfile.ID // without the file's GOMAXPROCS suffix
	file   int
	result *benchfile.Benchmark
}

// across shows each benchmark that several files have, with a row a file.
func (r *Report) across() []section {
	var all []sighting
	packages := map[string]bool{}
	cpus, commits := make([]string, len(r.files)), make([]string, len(r.files))
	for i, file := range r.files {
		cpus[i], commits[i] = file.Value("cpu"), file.Value("commit")
		suffix := file.ProcsSuffix()
		for _, b := range file.Benchmarks {
			if times(b) != nil {
				all = append(all, sighting{benchfile.ID{Package: b.Package, Name: strings.TrimSuffix(b.Name, suffix)}, i, b})
				packages[b.Package] = true
			}
		}
	}
	shared := slices.DeleteFunc(table.GroupBy(all, func(s sighting) benchfile.ID { return s.id }), func(s []sighting) bool { return len(s) < 2 })
	if len(shared) == 0 {
		return nil
	}

	short := benchfile.ShortPackages(packages)
	g := &grouped{Header: []string{"file", "commit", "time", "±", "change", "95% interval", "note"}}
	for _, sightings := range shared {
		first := sightings[0]
		block := group{Label: first.id.Name}
		if len(packages) > 1 {
			block.Label += " in " + short[first.id.Package]
		}
		for _, s := range sightings {
			time, spread := formatTime(s.result)
			var by, interval, note string
			if cpus[s.file] != cpus[first.file] {
				note = "another CPU"
			}
			if s != first {
				estimate := change.Unpaired(times(first.result), times(s.result))
				by, interval = change.Percent(estimate.Center), estimate.Interval(change.Percent)
			}
			block.Rows = append(block.Rows, row{Cells: []string{r.files[s.file].Path, commits[s.file], time, spread, by, interval, note}})
		}
		g.Groups = append(g.Groups, block)
	}
	return []section{{
		Title: "Across the files",
		Notes: []string{"A change is against the first file. The other tables take a row from the last file that has it."},
		Table: g.withoutEmptyColumns(),
	}}
}
