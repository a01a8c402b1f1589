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
	return tally, EachTranscript(paths, func(path string, transcript *lockstep.Transcript) error {
		engine, err := subject()
		if err == nil {
			tally.Add(lockstep.Replay(transcript, engine), path)
		}
		return err
	})
}

// EachTranscript visits the transcripts in the given files and directories. Finding none is an error.
func EachTranscript(paths []string, visit func(path string, transcript *lockstep.Transcript) error) error {
	found := false
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, lockstep.Extension) {
				return err
			}
			transcript, err := lockstep.Load(path)
			if err != nil {
				return err
			}
			found = true
			return visit(path, transcript)
		})
		if err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("no *%s transcript in %s", lockstep.Extension, strings.Join(paths, ", "))
	}
	return nil
}
