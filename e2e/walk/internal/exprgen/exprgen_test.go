package exprgen_test

import (
	"math/rand/v2"
	"testing"

	"github.com/taskrig/taskrig/e2e/walk/internal/exprgen"
	"github.com/taskrig/taskrig/internal/juel"
)

func seeded() *exprgen.Generator { return exprgen.New(rand.New(rand.NewPCG(1, 2))) }

func TestASeedRepeatsItself(t *testing.T) {
	a, b := seeded(), seeded()
	for range 100 {
		if x, y := a.Any()+a.Timer("timeCycle"), b.Any()+b.Timer("timeCycle"); x != y {
			t.Fatalf("one seed gave %s and %s", x, y)
		}
	}
}

func TestConditionsDeploy(t *testing.T) {
	g := seeded()
	for range 2000 {
		if _, err := juel.Compile(g.Condition()); err != nil {
			t.Error(err)
		}
	}
}
