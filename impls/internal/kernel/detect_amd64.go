//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var bestPath = detect()

// Every kernel dispatches on these.
var useAVX2, useBMI2, useAVX512 bool

func dispatchTo(p path) {
	useAVX2, useAVX512 = p >= avx2, p >= avx512
	useBMI2 = useAVX2 && hasFastBMI2
}

// AMD's CPUs before Zen 3 take hundreds of cycles for PEXT. They also lack ERMS.
var hasFastBMI2 = cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasERMS

// detect asks for the AVX-512 of Ice Lake and Zen 4. Earlier CPUs slow their clock for it.
func detect() path {
	switch x86 := &cpu.X86; {
	case x86.HasAVX2 && x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512VL && x86.HasAVX512VPOPCNTDQ && x86.HasAVX512VNNI:
		return avx512
	case x86.HasAVX2:
		return avx2
	}
	return portable
}
