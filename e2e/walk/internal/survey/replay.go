package survey

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
)

// Replay holds an engine to each transcript in the given files and directories.
func Replay(paths []string, subject func() (*lockstep.Engine, error)) (*Tally, error) {
	tally := NewTally()
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, lockstep.Extension) {
				return err
			}
			transcript, err := lockstep.Load(path)
			if err != nil {
				return err
			}
			engine, err := subject()
			if err == nil {
				tally.Add(lockstep.Replay(transcript, engine), path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if tally.Episodes == 0 {
		return nil, fmt.Errorf("no *%s transcript in %s", lockstep.Extension, strings.Join(paths, ", "))
	}
	return tally, nil
}
