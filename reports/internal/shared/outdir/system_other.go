//go:build (!unix && !windows) || aix

package outdir

import "io/fs"

// fileHash is equal for two names of one file.
func fileHash(info fs.FileInfo) uint64 { return uint64(info.Size()) }

// tryLock always succeeds, as these systems cannot lock a folder.
func tryLock(string) (unlock func(), ok bool) { return func() {}, true }
