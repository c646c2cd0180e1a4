package benchfile

import (
	"path"
	"strings"
)

// PackageLabels returns what follows a benchmark's name to tell its package: nothing if there is only one, and
// else " in " and the last element of the import path, or the whole path if another ends in the same.
func PackageLabels(packages map[string]bool) map[string]string {
	if len(packages) < 2 {
		return nil
	}
	endings, labels := map[string]int{}, map[string]string{}
	for pkg := range packages {
		endings[path.Base(pkg)]++
	}
	for pkg := range packages {
		labels[pkg] = " in " + pkg
		if endings[path.Base(pkg)] == 1 {
			labels[pkg] = " in " + path.Base(pkg)
		}
	}
	return labels
}

// Setting says where and on what a file was measured, as far as it records that.
func (f *File) Setting() string {
	var parts []string
	prefixes := map[string]string{"commit": "commit ", "kernel": "kernel path "}
	for _, key := range []string{"commit", "cpu", "go", "kernel"} {
		if value := f.Value(key); value != "" {
			parts = append(parts, prefixes[key]+value)
		}
	}
	return strings.Join(parts, ", ")
}
