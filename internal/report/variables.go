package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/taskrig/taskrig/engine"
)

// hidden stands for a value that is named like a credential. Reports get
// attached to builds and passed around.
const hidden = "(hidden)"

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)passw|passphrase|secret|token|credential|authorization|(api|access|private)[-_. ]?key`)
})

// variableText shows a value as JSON, and by its type where that would say nothing.
func variableText(name string, value engine.Value) string {
	var content json.RawMessage
	switch {
	case secretName().MatchString(name):
		return hidden
	case value.Type == engine.TypeBytes || value.Type == engine.TypeFile || value.Decode(&content) != nil:
		return "(" + strings.TrimSpace(string(value.Type)+" "+value.Info.Filename+value.Info.ObjectTypeName) + ")"
	}
	return withoutSecrets(string(content))
}

// withoutSecrets hides the members of a JSON document, also of one that a string holds.
// It reads no further than the page shows.
func withoutSecrets(document string) string {
	var inner string
	if strings.HasPrefix(document, `"`) && json.Unmarshal([]byte(document), &inner) == nil {
		if safe := withoutSecrets(inner); safe != inner {
			return `"` + safe + `"`
		}
		return document
	}
	var safe strings.Builder
	tokens, copied := jsontext.NewDecoder(strings.NewReader(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), int64(0)
	for int64(safe.Len())+tokens.InputOffset()-copied <= maxText {
		token, err := tokens.ReadToken()
		if err != nil {
			break
		}
		parent, count := tokens.StackIndex(tokens.StackDepth())
		if isName := parent == '{' && count%2 == 1; isName && secretName().MatchString(token.String()) {
			safe.WriteString(document[copied:tokens.InputOffset()] + ":" + hidden)
			if tokens.SkipValue() != nil {
				return safe.String()
			}
			copied = tokens.InputOffset()
		}
	}
	return safe.String() + document[copied:]
}
