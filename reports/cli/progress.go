package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// A progress is a bar on standard error, drawn only if that is a terminal.
// It is safe for concurrent use.
type progress struct {
	terminal *os.File // nil if there is none

	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	stage string
}

func newProgress(cmd *cobra.Command) *progress {
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: file}
	}
	return &progress{}
}

// show says that done of a stage's total steps are finished.
func (p *progress) show(stage string, done, total int) {
	if p.terminal == nil || total < 1 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil || stage != p.stage || total != p.bar.GetMax() {
		p.erase()
		const columns, redrawEvery = 20, 100 * time.Millisecond
		p.stage = stage
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(stage),
			progressbar.OptionSetWidth(columns),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(redrawEvery),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(min(done, total)) // a bar that cannot be drawn must not stop the work
}

// clear removes the bar, as is due before printing. A later show redraws it.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
