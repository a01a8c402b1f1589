package worker

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/taskrig/taskrig/internal/workerhook"
)

// Limits in bytes, which are never fewer than the UTF-16 units that the engine counts.
const (
	maxMessage     = 666  // the engine's column for a failure's message
	maxBPMNMessage = 4000 // that of the String variable in which a catcher may store it
	maxDetails     = 64 << 10
	maxChainLink   = 16 << 10
)

// failureMessage is the error on one line.
func failureMessage(err error) string {
	words := strings.Fields(storable(err.Error(), maxChainLink))
	if len(words) == 0 {
		return fmt.Sprintf("%T with no message", err)
	}
	return storable(strings.Join(words, " "), maxMessage)
}

func failureDetails(text string) string { return storable(text, maxDetails) }

// bpmnMessage leaves out a blank message, which the engine refuses.
func bpmnMessage(message string) string {
	if strings.TrimSpace(message) == "" {
		return ""
	}
	return storable(message, maxBPMNMessage)
}

// storable makes text that any of the engine's databases takes, and that cannot
// steer a terminal: valid UTF-8 of at most limit bytes, with no control characters.
func storable(text string, limit int) string {
	const ellipsis = "…"
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text[:min(len(text), limit+1)])
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

// errorChain lists an error and all that it wraps, each with its type.
func errorChain(err error) string {
	var chain strings.Builder
	var write func(err error, prefix string)
	write = func(err error, prefix string) {
		if err == nil || chain.Len() > maxDetails {
			return
		}
		switch err := err.(type) { //nolint:errorlint // one link at a time
		case *retryError:
			write(err.cause, prefix)
			return
		case *workerhook.Panic:
			fmt.Fprintf(&chain, "%s%s\n\n%s", prefix, storable(err.Error(), maxChainLink), err.Stack)
			return
		}
		fmt.Fprintf(&chain, "%s%T: %s\n", prefix, err, storable(err.Error(), maxChainLink))
		for _, cause := range causesOf(err) {
			write(cause, "caused by ")
		}
	}
	write(err, "")
	return chain.String()
}

func causesOf(err error) []error {
	switch err := err.(type) { //nolint:errorlint // one link at a time
	case interface{ Unwrap() error }:
		return []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		return err.Unwrap()
	}
	return nil
}
