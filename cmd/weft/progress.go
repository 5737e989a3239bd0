package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// quietTime is how long work may take without a progress bar.
const quietTime = 400 * time.Millisecond

// A progress shows a bar in a terminal once work turns out to be long, and nothing elsewhere.
type progress struct {
	terminal    io.Writer // terminal is nil if there is none.
	title       string
	done, total int64
	started     time.Time
	bar         *progressbar.ProgressBar
}

func newProgress(w io.Writer, title string, total int64) *progress {
	p := &progress{title: title, total: total, started: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		p.terminal = f
	}
	return p
}

// advance counts one step. A terminal that cannot be drawn on is no reason to stop.
func (p *progress) advance() {
	p.done++
	if p.terminal == nil || p.bar == nil && time.Since(p.started) < quietTime {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(p.title),
			progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(p.done)
}

// end removes the bar.
func (p *progress) end() {
	if p.bar != nil {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K")
	}
}
