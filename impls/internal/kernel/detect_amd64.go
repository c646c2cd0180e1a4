//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var (
	useAVX2 = cpu.X86.HasAVX2

	// AMD's CPUs before Zen 3 take hundreds of cycles for PEXT. They also lack ERMS.
	useBMI2 = useAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasERMS
)
