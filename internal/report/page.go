package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/diagram"
)

//go:embed viewer
var viewer embed.FS

// A page is its head, the records, and pageFoot. It is put together by hand
// because html/template would keep every exported method in a user's test binary.
const (
	pageMark    = "<!doctype html><!-- taskrig report -->\n"
	recordsMark = `<script id="records" type="application/x-ndjson">` + "\n"
	pageFoot    = "</script></body></html>\n"
)

func pageHead() []byte {
	script := viewerFiles("*.js")
	digest := sha256.Sum256([]byte(script))
	return []byte(strings.NewReplacer(
		"{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
		"{{style}}", viewerFiles("*.css")+diagram.Style,
		"{{script}}", script,
	).Replace(pageMark + viewerFiles("page.html") + recordsMark))
}

// viewerFiles joins the files that match. A browser hashes a script with LF line ends, whatever git checked out.
func viewerFiles(pattern string) string {
	var text strings.Builder
	names, _ := fs.Glob(viewer, "viewer/"+pattern) // the patterns are constant, and embedded files always read
	for _, name := range names {
		content, _ := viewer.ReadFile(name)
		text.Write(content)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

// Live returns a page that shows a running engine, with a scenario for each
// process instance. The page fetches its own address again to stay current.
func Live(models []Source, instances []Scenario) ([]byte, error) {
	e := newEncoder(origin{Suite: "live"})
	if err := e.write(record{Start: &startRecord{Name: "taskrig serve"}}); err != nil {
		return nil, err
	}
	for _, source := range models {
		if _, err := e.model(source); err != nil {
			return nil, err
		}
	}
	for _, instance := range instances {
		if err := e.scenario(instance); err != nil {
			return nil, err
		}
	}
	return slices.Concat(pageHead(), e.pending.Bytes(), []byte(pageFoot)), nil
}
