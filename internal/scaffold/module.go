package scaffold

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// moduleOf looks for the go.mod that governs dir.
func moduleOf(dir string) (found, hasTaskrig bool) {
	for {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return true, canImportTaskrig(text)
		}
		if filepath.Dir(dir) == dir {
			return false, false
		}
		dir = filepath.Dir(dir)
	}
}

func canImportTaskrig(goMod []byte) bool {
	file, err := modfile.ParseLax("go.mod", goMod, nil)
	return modfile.ModulePath(goMod) == Module ||
		err == nil && slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == Module })
}
