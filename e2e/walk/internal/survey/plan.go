// Package survey runs many episodes, and sums up how the fake fared.
package survey

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/taskrig/taskrig/e2e/walk/internal/exprgen"
	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/modelgen"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
	"github.com/taskrig/taskrig/e2e/walk/internal/steps"
)

// Plan says what episodes are made of.
type Plan struct {
	Library  models.Library // taken in turn; if empty, models are generated
	Features []string       // of generated models
	Length   int            // steps between the deployment and the reading of the history
	Mix      *steps.Mix     // nil varies it by episode
}

// Episode is some models, and a way to choose steps on them.
type Episode struct {
	Origin string
	Models lockstep.Models
	Script lockstep.Script
}

var mixes = []steps.Mix{{Meddling: 0, Queries: 0}, {Meddling: 10, Queries: 10}, {Meddling: 20, Queries: 20}, {Meddling: 40, Queries: 30}}

// Episode returns the episode of a seed.
func (p Plan) Episode(seed uint64) Episode {
	r := rand.New(rand.NewPCG(seed, 0))
	mix := mixes[r.IntN(len(mixes))]
	if p.Mix != nil {
		mix = *p.Mix
	}
	var e Episode
	var given map[string]json.RawMessage
	if len(p.Library) > 0 {
		file := p.Library[seed%uint64(len(p.Library))]
		e = Episode{Origin: file.Path, Models: p.Library.WithCallees(file)}
	} else {
		e = Episode{Origin: fmt.Sprint("generated from seed ", seed), Models: lockstep.Models{}}
		for _, document := range modelgen.Generate(r, p.Features) {
			e.Models[models.ResourceName(len(e.Models))] = document
		}
		given = exprgen.New(r).Variables()
	}
	vocabulary := models.Read(e.Models)
	for name, variable := range given {
		vocabulary.Variables.Fix(name, variable)
	}
	e.Script = steps.Script(r, vocabulary, mix, p.Length)
	return e
}
