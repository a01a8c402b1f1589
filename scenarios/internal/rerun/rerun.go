// Package rerun writes the shell command that runs the current test again.
package rerun

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Command returns a command that runs only the named test, with one more
// environment variable. It works from any directory.
func Command(t interface{ Name() string }, variable, value string) string {
	var words []string
	for _, name := range []string{"TASKRIG_ENGINE", "TASKRIG_IMAGE"} {
		if setting := os.Getenv(name); setting != "" {
			words = append(words, name+"="+quote(setting))
		}
	}
	words = append(words, variable+"="+quote(value), "go", "test")
	if dir, err := os.Getwd(); err == nil {
		words = append(words, "-C", quote(dir))
	}
	words = append(words, "-v")
	if _, isGinkgo := t.(interface{ GinkgoRecover() }); isGinkgo {
		return strings.Join(append(words, "-ginkgo.v", "-ginkgo.focus="+quote(regexp.QuoteMeta(t.Name())+"$")), " ")
	}
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	selector := "-run"
	if _, isBenchmark := t.(*testing.B); isBenchmark {
		selector = "-run=- -bench"
	}
	return strings.Join(append(words, selector, quote(strings.Join(levels, "/"))), " ")
}

func quote(word string) string {
	special := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
