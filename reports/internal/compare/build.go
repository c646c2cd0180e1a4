package compare

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/process"
	"github.com/mlam/mlam/reports/internal/compare/snapshot"
	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// A side is one version of the module, in a folder of its own.
type side struct {
	name    string // base or head
	version snapshot.Version
	scratch string

	copy     *snapshot.Copy
	env      struct{ GOVERSION, GOROOT, GOMODCACHE, GOFLAGS string }
	goTool   string
	place    process.Place // where goTool runs
	overlay  string        // makes a test binary able to take turns; empty if none can
	binaries []*binary
	header   *benchfile.File // the facts and Unit lines of its results
}

// A binary is the compiled tests of one package.
type binary struct {
	side      *side
	pkg       string
	dirInTree string // from the root of the repository
	path      string
	usage     usage
	checksum  string // of the first build

	hasOverlay     bool // so it can take turns
	runsAlone      bool // it cannot run while the other side does
	hasRunTogether bool // it has run while the other side did
}

func (s *side) String() string { return fmt.Sprintf("%s (%s)", s.name, s.version.Name) }

// place returns where the binary runs.
func (b *binary) place() process.Place {
	env := slices.Concat(b.side.copy.Place().Env, []string{
		fmt.Sprint("GOMAXPROCS=", procs),
		"GOROOT=" + b.side.env.GOROOT, // which -trimpath leaves out of the binary
		"PATH=" + filepath.Join(b.side.env.GOROOT, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"), // as go test sets it
	})
	return process.Place{Dir: filepath.Join(b.side.copy.Root, b.dirInTree), Env: env}
}

// build compiles the tests of each named package that has benchmarks.
func (s *side) build(ctx context.Context) error {
	if err := s.findToolchain(ctx); err != nil {
		return err
	}
	for _, p := range s.copy.Packages {
		_, statErr := os.Stat(p.Dir)
		switch {
		case p.Match == nil || strings.Contains(p.ImportPath, " ["):
			continue
		case p.Error != nil && statErr != nil:
			return fmt.Errorf("lacks a package of --pkg: %s", p.Error.Err)
		case !hasBenchmarks(p):
			continue
		}
		b := &binary{side: s, pkg: p.ImportPath, usage: usageOf(s.copy, p.ImportPath), hasOverlay: s.overlay != ""}
		b.path = filepath.Join(s.scratch, fmt.Sprintf("%d.test.exe", len(s.binaries))) // Windows needs the extension
		if err := b.buildFirst(ctx, p.Dir); err != nil {
			return fmt.Errorf("does not compile: %w", err)
		}
		if !b.hasOverlay {
			s.header.Note(verdict.NoteKey, "With "+s.env.GOVERSION+" each turn is a fresh process, which is slower.")
		}
		if b.usage.fixedPort {
			b.runsAlone = true
			s.header.Note(verdict.NoteKey, b.pkg+" seems to listen on a fixed port, so each turn is a fresh process, which is slower.")
		}
		s.binaries = append(s.binaries, b)
	}
	return nil
}

// hasBenchmarks saves linking the tests of a package that cannot have any.
func hasBenchmarks(p snapshot.Package) bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles, p.InvalidGoFiles), func(name string) bool {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		return err != nil || bytes.Contains(source, []byte("func Benchmark"))
	})
}

// findToolchain finds the Go version that this side's go.mod asks for, and prepares the overlay for it.
func (s *side) findToolchain(ctx context.Context) error {
	s.goTool, s.place = "go", s.copy.Place()
	s.place.Env = append(s.place.Env, "GOGC=400") // which speeds the linker by a fifth
	env, err := s.place.Output(ctx, "go", "env", "-json", "GOVERSION", "GOROOT", "GOMODCACHE", "GOFLAGS")
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(env), &s.env); err != nil {
		return err
	}
	s.header.Note("go", s.env.GOVERSION)
	// Go allows no overlay in the module cache, where it keeps a toolchain that it fetched itself.
	root, link := s.env.GOROOT, filepath.Join(s.scratch, "goroot")
	if strings.HasPrefix(root, s.env.GOMODCACHE) {
		if err := os.Symlink(root, link); err == nil {
			root, s.goTool = link, filepath.Join(link, "bin", "go")
			s.place.Env = append(s.place.Env, "GOROOT="+link, "GOTOOLCHAIN=local")
		}
	}
	s.overlay, _ = turns.WriteOverlay(root, filepath.Join(s.scratch, "overlay")) // without it, each turn is a process
	return nil
}

func (b *binary) buildFirst(ctx context.Context, dir string) (err error) {
	b.dirInTree, err = filepath.Rel(b.side.copy.Root, dir)
	if err != nil {
		return err
	}
	const firstLayout = 1
	err = b.link(ctx, firstLayout)
	if err != nil && b.hasOverlay {
		b.hasOverlay = false // a later Go may not compile the overlay
		err = b.link(ctx, firstLayout)
	}
	if err != nil {
		return err
	}
	b.checksum, err = outdir.SumFile(b.path)
	return err
}

// usersLinkFlags finds -ldflags in GOFLAGS, which one on the command line would replace.
var usersLinkFlags = regexp.MustCompile(`(?:^|\s)(?:--?ldflags=(\S*)|"--?ldflags=([^"]*)"|'--?ldflags=([^']*)')`)

// link builds the binary with its functions in an order that a positive layout
// fixes. Where a function happens to lie can change its speed by several percent.
func (b *binary) link(ctx context.Context, layout int32) error {
	s := b.side
	var linkFlags string
	for _, match := range usersLinkFlags.FindAllStringSubmatch(s.env.GOFLAGS, -1) {
		linkFlags = strings.Join(match[1:], "")
	}
	linkFlags += " -s -w -buildid=" // a build ID would differ with a comment
	if goVersion, _, _ := strings.Cut(s.env.GOVERSION, " "); version.Compare(goVersion, "go1.25") >= 0 {
		linkFlags += fmt.Sprintf(" -randlayout=%d -funcalign=64", layout)
	}
	args := []string{"test", "-c", "-vet=off", "-buildvcs=false", "-ldflags=" + strings.TrimSpace(linkFlags), "-o", b.path}
	if !b.usage.ownPath && !strings.Contains(s.env.GOFLAGS, "-trimpath") {
		args = append(args, "-trimpath") // so that the build cache serves both sides, and the next comparison
	}
	if b.hasOverlay {
		args = append(args, "-overlay="+s.overlay)
	}
	// With no build ID, go could take the last binary for up to date.
	if err := os.Remove(b.path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	_, err := s.place.Output(ctx, s.goTool, append(args, b.pkg)...)
	return err
}

func (s *side) binary(pkg string) *binary {
	if i := slices.IndexFunc(s.binaries, func(b *binary) bool { return b.pkg == pkg }); i >= 0 {
		return s.binaries[i]
	}
	return nil
}
