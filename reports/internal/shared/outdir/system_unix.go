//go:build unix && !aix

package outdir

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// fileHash is equal for two names of one file, and seldom otherwise.
func fileHash(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}

// tryLock fails only if another holds the folder's lock. Where a file system has no locks, writing goes ahead without.
func tryLock(path string) (unlock func(), ok bool) {
	folder, err := os.Open(path)
	if err != nil {
		return func() {}, true
	}
	err = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		folder.Close()
		return nil, false
	}
	return func() { folder.Close() }, true
}
