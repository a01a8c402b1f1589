// Package edit makes variants of the examples' models for their specs.
package edit

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing/fstest"
)

// Model returns a file system with a copy of the file at path, in which each
// pair's first text is replaced by its second. It panics if a text is not
// there, so that a changed model cannot leave a spec testing the original.
func Model(path string, pairs ...string) fs.FS {
	content, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	text := string(content)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			panic(fmt.Sprintf("%s does not hold %q", path, pairs[i]))
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return fstest.MapFS{path: {Data: []byte(text)}}
}
