package kernel

import "os"

// A path is an instruction set. Each has the kernels of those before it, and faster forms of some.
type path uint8

const (
	portable path = iota
	avx2
	avx512
)

var pathNames = [...]string{portable: "portable", avx2: "avx2", avx512: "avx512"}

// PathVariable is the environment variable that may name one of the Paths, in place of the last.
const PathVariable = "MLAM_KERNEL"

// Every kernel dispatches on these, which only use sets.
var (
	current                     path
	useAVX2, useBMI2, useAVX512 bool
)

func init() {
	use(bestPath)
	for p := range bestPath {
		if os.Getenv(PathVariable) == pathNames[p] {
			use(p)
		}
	}
}

func use(p path) {
	current = p
	useAVX2, useAVX512 = p >= avx2, p >= avx512
	useBMI2 = useAVX2 && hasFastBMI2
}

// Path names the code that the kernels run.
func Path() string { return pathNames[current] }

// Paths names the code that this machine and build can run, the fastest last.
func Paths() []string { return append([]string(nil), pathNames[:bestPath+1]...) }

// Vectorised reports whether the kernels run vector code.
func Vectorised() bool { return useAVX2 }
