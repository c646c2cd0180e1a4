//go:build !linux

package peers

func preferHugePages([]uint32) {}
