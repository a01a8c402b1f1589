// Package docs_test keeps the manual true to the code.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = ".."

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func pages() []string {
	pages, _ := filepath.Glob("*.md")
	return append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md"))
}

// squeezedLines drops blank lines and all differences of indentation and alignment.
func squeezedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

var fence = regexp.MustCompile("(?ms)(?:<!-- from: (\\S+) -->\n)?^```(\\w*)\n(.*?)^```")

// A sample's lines stand in its source in a row, except where "// ..." skips some.
func TestSamplesAreExcerptsOfTestedCode(t *testing.T) {
	for _, page := range pages() {
		for _, match := range fence.FindAllStringSubmatch(read(t, page), -1) {
			source, language, sample := match[1], match[2], squeezedLines(match[3])
			switch {
			case source != "":
				if missing := firstMissing(sample, squeezedLines(read(t, filepath.Join(root, source)))); missing != "" {
					t.Errorf("%s quotes what %s does not hold:\n%s", page, source, missing)
				}
			case language == "go":
				t.Errorf("%s: the sample that starts %q needs <!-- from: FILE --> above it", page, sample[0])
			}
		}
	}
}

func firstMissing(sample, source []string) string {
	rest := "\n" + strings.Join(source, "\n") + "\n"
	for len(sample) > 0 {
		end := slices.Index(sample, "// ...")
		if end < 0 {
			end = len(sample)
		}
		if run := strings.Join(sample[:end], "\n"); run != "" {
			_, after, found := strings.Cut(rest, "\n"+run+"\n")
			if !found {
				return run
			}
			rest = "\n" + after
		}
		sample = sample[min(end+1, len(sample)):]
	}
	return ""
}

var relativeLink = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, match := range relativeLink.FindAllStringSubmatch(fence.ReplaceAllString(read(t, page), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
