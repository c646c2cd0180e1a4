//go:build !linux

package ml

func preferHugePages([]uint64) {}
