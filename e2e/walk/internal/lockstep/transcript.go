package lockstep

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Extension ends the name of a transcript's file.
const Extension = ".json.gz"

// Transcript is one episode as a real engine played it.
type Transcript struct {
	Origin string  `json:"origin"` // where the models came from
	Models Models  `json:"models"`
	Frames []Frame `json:"frames"`
}

// Frame is a step, its answer, and the views of the state that it changed.
type Frame struct {
	Step    Step    `json:"step"`
	Status  int     `json:"status"`
	Answer  Records `json:"answer,omitempty"`
	Changed State   `json:"changed,omitempty"`
}

// Steps lists what was sent.
func (t *Transcript) Steps() []Step {
	steps := make([]Step, len(t.Frames))
	for i, frame := range t.Frames {
		steps[i] = frame.Step
	}
	return steps
}

// Through returns the transcript up to and including a frame.
func (t *Transcript) Through(frame int) *Transcript {
	return &Transcript{Origin: t.Origin, Models: t.Models, Frames: t.Frames[:frame+1]}
}

// Without lists the steps of the frames that are not dropped. Names count
// things in order, so those that follow a dropped thing's name move down.
func (t *Transcript) Without(dropped func(frame int) bool) []Step {
	renamed, counts := map[string]string{}, map[string]int{}
	var steps []Step
	for i, frame := range t.Frames {
		if !dropped(i) {
			step, _ := frame.Step.resolve(renamed)
			steps = append(steps, step)
		}
		var fresh []string
		replaceNames(encode(frame), func(name string) string {
			if renamed[name] == "" {
				renamed[name], fresh = name, append(fresh, name)
			}
			return ""
		})
		slices.SortFunc(fresh, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
		for _, name := range fresh {
			if stem, _, _ := strings.Cut(name, "#"); !dropped(i) {
				counts[stem]++
				renamed[name] = fmt.Sprintf("%s#%d%s", stem, counts[stem], nameClose)
			}
		}
	}
	return steps
}

// Save writes the transcript as compressed JSON.
func (t *Transcript) Save(path string) error {
	var buffer bytes.Buffer
	zipper := gzip.NewWriter(&buffer)
	if _, err := io.WriteString(zipper, encode(t)); err != nil {
		return err
	}
	if err := zipper.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, buffer.Bytes(), 0o644)
}

// Load reads what Save wrote.
func Load(path string) (*Transcript, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var t Transcript
	unzipper, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unzipper).Decode(&t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a transcript: %w", path, err)
	}
	return &t, nil
}
