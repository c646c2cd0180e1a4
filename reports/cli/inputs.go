package cli

import (
	"io/fs"
	"os"

	"github.com/spf13/cobra"
)

// inputs returns the files that --out must not replace: those at the paths, and standard input if it is one.
func inputs(cmd *cobra.Command, paths ...string) []fs.FileInfo {
	files := statAll(paths)
	if stdin, ok := cmd.InOrStdin().(*os.File); ok {
		if info, err := stdin.Stat(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// statAll passes over a path that leads to no file, which whatever reads it will report.
func statAll(paths []string) (files []fs.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}
