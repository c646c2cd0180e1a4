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

var current path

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
	dispatchTo(p)
}

// Path names the code that the kernels run.
func Path() string { return pathNames[current] }

// Paths names the code that this machine and build can run, the fastest last.
func Paths() []string { return append([]string(nil), pathNames[:bestPath+1]...) }

// Vectorised reports whether the kernels run vector code.
func Vectorised() bool { return useAVX2 }
