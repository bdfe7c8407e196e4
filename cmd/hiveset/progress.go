package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/hiveset/hiveset/templates"
)

const (
	progressDelay = time.Second
	progressTick  = 100 * time.Millisecond
	// progressWidth keeps the line from wrapping, after which it cannot be erased.
	progressWidth = 64
	eraseLine     = "\r\x1b[K"
)

// progress owns stderr while a command runs. On a terminal it keeps one line up
// to date, once the command has taken a second. It is safe for concurrent use.
type progress struct {
	out  io.Writer
	done chan struct{}

	mu             sync.Mutex
	step           string
	drawn, stopped bool
}

func startProgress(out io.Writer, terminal bool) *progress {
	p := &progress{out: out, done: make(chan struct{})}
	if terminal {
		go p.animate(time.Now())
	}
	return p
}

func (p *progress) animate(start time.Time) {
	for wait := progressDelay; ; wait = progressTick {
		select {
		case <-p.done:
			return
		case <-time.After(wait):
			p.draw(time.Since(start))
		}
	}
}

func (p *progress) draw(elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.step != "" && !p.stopped {
		fmt.Fprintf(p.out, "%s%.1fs  %.*s", eraseLine, elapsed.Seconds(), progressWidth, templates.Plain(p.step))
		p.drawn = true
	}
}

// show says what the command is doing now.
func (p *progress) show(step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step = step
}

// note writes a line that stays.
func (p *progress) note(format string, args ...any) {
	p.write("hiveset: " + templates.Plain(fmt.Sprintf(format, args...)) + "\n")
}

func (p *progress) write(text string) {
	_ = p.writeBeside(p.out, []byte(text)) // There is nowhere else to tell of a fault.
}

// writeBeside writes to a stream that may share the terminal. The line comes back under the text.
func (p *progress) writeBeside(w io.Writer, text []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.out, eraseLine)
		p.drawn = false
	}
	_, err := w.Write(text)
	return err
}

// stop erases the line for good. A second call does nothing.
func (p *progress) stop() {
	p.mu.Lock()
	if !p.stopped {
		p.stopped = true
		close(p.done)
	}
	p.mu.Unlock()
	p.write("")
}
