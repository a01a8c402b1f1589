package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A style colours text, or leaves it plain.
type style struct{ coloured bool }

func styleOf(w io.Writer) style {
	return style{coloured: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

func (s style) bold(text string) string   { return s.paint("1", text) }
func (s style) red(text string) string    { return s.paint("1;31", text) }
func (s style) yellow(text string) string { return s.paint("1;33", text) }

func (s style) paint(code, text string) string {
	if !s.coloured {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// printable keeps a model's text from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A printableWriter passes whole lines through printable.
type printableWriter struct{ io.Writer }

func (w printableWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.Writer, printable(string(line)))
	return len(line), err
}

// A progress is a line on a terminal that appears once work has taken a while.
type progress struct {
	w     io.Writer
	verb  string
	next  time.Time
	shown bool
}

func newProgress(w io.Writer, verb string) *progress {
	if !isTerminal(w) {
		w = io.Discard
	}
	return &progress{w: w, verb: verb, next: time.Now().Add(300 * time.Millisecond)}
}

func (p *progress) update(done, total int) {
	if now := time.Now(); now.After(p.next) {
		p.next, p.shown = now.Add(100*time.Millisecond), true
		fmt.Fprintf(p.w, "\r%s %d of %d\x1b[K", p.verb, done, total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
