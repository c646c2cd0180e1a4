package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// fileHash is equal for two names of one file, and seldom otherwise.
func fileHash(info fs.FileInfo) uint64 {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return uint64(data.CreationTime.Nanoseconds())
	}
	return 0
}

// tryLock fails only if another holds the folder's lock. Windows cannot lock a
// folder, so the lock is the existence of a mutex that is named after it.
func tryLock(path string) (unlock func(), ok bool) {
	name, err := mutexName(path)
	if err != nil {
		return func() {}, true
	}
	mutex, err := windows.CreateMutex(nil, false, name)
	unlock = func() { _ = windows.CloseHandle(mutex) } // it fails only if no mutex was made
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
		unlock()
		return nil, false
	}
	return unlock, true
}

func mutexName(path string) (*uint16, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	var id windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(folder.Fd()), &id); err != nil {
		return nil, err
	}
	return windows.UTF16PtrFromString(fmt.Sprintf(`Global\mlam-%x-%x-%x`, id.VolumeSerialNumber, id.FileIndexHigh, id.FileIndexLow))
}
