// Package scaffold writes the start of a worker project for some models.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"text/template"

	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// Module is what the written code imports.
const Module = "github.com/taskrig/taskrig"

//go:embed templates
var templates embed.FS

// Result tells what [Write] did, and what is left for the user.
type Result struct {
	Files []string
	Notes []string // a line for each spec that is unfinished

	InModule   bool // a go.mod governs the directory
	HasTaskrig bool // and it already requires this module
}

// Write creates a main package in dir, which must hold no Go file. It calls
// progress while it looks for each process's happy path.
func Write(ctx context.Context, dir string, models []bpmnfile.Prepared, progress func(done, total int)) (Result, error) {
	if err := checkVacant(dir); err != nil {
		return Result{}, err
	}
	home := realPath(dir)
	project := plan(ctx, home, models, progress)
	if err := ctx.Err(); err != nil { // the search was cut short
		return Result{}, err
	}
	sources, err := render(project)
	if err != nil {
		return Result{}, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Result{}, err
	}
	result := Result{Notes: project.notes}
	result.InModule, result.HasTaskrig = moduleOf(home)
	for _, source := range sources {
		path := filepath.Join(dir, source.Path)
		if err := create(path, source.Data); err != nil {
			return result, err
		}
		result.Files = append(result.Files, path)
	}
	return result, nil
}

// checkVacant refuses a directory with any Go file, which could clash with the new package whatever its name.
func checkVacant(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			return fmt.Errorf("%s already exists, so nothing was written: choose a directory without Go files, with --dir",
				filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// realPath resolves links, since ".." follows them. The end of the path need not exist yet.
func realPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	return absolute
}

func render(p *project) ([]bpmnfile.File, error) {
	all, err := template.ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return nil, err
	}
	var files []bpmnfile.File
	for _, name := range []string{"main.go", "handlers.go", "model.go", "worker_test.go"} {
		var text bytes.Buffer
		if err := all.ExecuteTemplate(&text, name+".tmpl", p); err != nil {
			return nil, err
		}
		formatted, err := format.Source(text.Bytes())
		if err != nil {
			return nil, fmt.Errorf("generate %s: %w", name, err)
		}
		files = append(files, bpmnfile.File{Path: name, Data: formatted})
	}
	return files, nil
}

func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
