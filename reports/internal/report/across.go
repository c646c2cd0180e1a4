package report

import (
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// An occurrence is a benchmark in one file.
type occurrence struct {
	id     benchfile.ID // without the file's GOMAXPROCS suffix
	file   int
	result *benchfile.Benchmark
}

// across shows each benchmark that several files have, with a row a file.
func (r *Report) across() []section {
	var all []occurrence
	packages := map[string]bool{}
	cpus, commits := make([]string, len(r.files)), make([]string, len(r.files))
	for i, file := range r.files {
		cpus[i], commits[i] = file.Value("cpu"), file.Value("commit")
		suffix := file.ProcsSuffix()
		for _, b := range file.Benchmarks {
			if times(b) != nil {
				id := benchfile.ID{Package: b.Package, Name: strings.TrimSuffix(b.Name, suffix)}
				all = append(all, occurrence{id: id, file: i, result: b})
				packages[b.Package] = true
			}
		}
	}
	byID := table.GroupBy(all, func(o occurrence) benchfile.ID { return o.id })
	shared := slices.DeleteFunc(byID, func(o []occurrence) bool { return len(o) < 2 })
	if len(shared) == 0 {
		return nil
	}

	inPackage := benchfile.PackageLabels(packages)
	var groups []group
	for _, occurrences := range shared {
		first := occurrences[0]
		block := group{Label: first.id.Name + inPackage[first.id.Package]}
		for _, o := range occurrences {
			by, interval, note := cell{header: "change", Text: "baseline"}, "", ""
			if cpus[o.file] != cpus[first.file] {
				note = "another CPU"
			}
			if o != first {
				estimate := change.Unpaired(times(first.result), times(o.result))
				by.Text, by.Order, interval = change.Percent(estimate.Center), change.Finite(estimate.Center), estimate.Interval(change.Percent)
			}
			block.Rows = append(block.Rows, row{Name: r.files[o.file].Path, Cells: []cell{
				{header: "commit", Text: commits[o.file]}, timeCell(o.result), by,
				{header: "95% interval", Text: interval}, {header: "note", Text: note},
			}})
		}
		groups = append(groups, block)
	}
	return []section{{
		Title: "Across the files",
		Notes: []string{"A change is against the first file. The other tables take a row from the last file that has it."},
		Table: newGrouped("benchmark", "file", groups),
	}}
}
