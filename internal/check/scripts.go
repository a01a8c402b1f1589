package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// Scripts are not parsed. These patterns read only what is plain in both JavaScript and Groovy.
var (
	scriptWrite = regexp.MustCompile(`\bsetVariable(?:Local)?\s*\(\s*["']([^"']+)["']`)
	// A comment, an import, a string, or a word with the signs around it.
	scriptToken = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|\bimport .*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\.\s*)?([\pL\d_$]+)\s*(==|->|=>|[(=:])?`)

	// After one of these a word may be a parameter, or its absence may be allowed for.
	scriptGuards = strings.Fields("function for try typeof binding hasVariable getVariable")
	scriptWords  = strings.Fields(`
		var let const def final int long double boolean new return if else null undefined true false this in as instanceof it
		execution task java javax groovy org com console println`)
)

// writtenByScript returns the variables that a script plainly sets.
func writtenByScript(s *bpmn.Script) (names []string) {
	if s != nil {
		for _, match := range scriptWrite.FindAllStringSubmatch(s.Source, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// readByScript returns the variables that a script plainly reads, as far as its first guard or block.
func readByScript(s *bpmn.Script) (names []string) {
	if s == nil || s.Dynamic != nil || !s.IsJavaScript() && !strings.EqualFold(s.Language, "groovy") {
		return nil
	}
	assigned := map[string]bool{}
	end := 0
	for _, at := range scriptToken.FindAllStringSubmatchIndex(s.Source, -1) {
		part := func(i int) string { return s.Source[max(at[2*i], 0):max(at[2*i+1], 0)] }
		isMember, word, sign := part(1) != "", part(2), part(3)
		opensBlock := strings.ContainsAny(s.Source[end:at[0]], "{/`") // or a text that this cannot read
		switch end = at[1]; {
		case opensBlock || slices.Contains(scriptGuards, word) || sign == "->" || sign == "=>":
			return names
		case word == "" || isMember || sign == "(" || sign == ":":
		case sign == "=":
			assigned[word] = true
		case word[0] >= 'a' && word[0] <= 'z' && !assigned[word] && !slices.Contains(scriptWords, word):
			names = append(names, word)
		}
	}
	return names
}
