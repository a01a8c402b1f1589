package spring

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
)

// maxPlaceholders stops a value that refers to itself, or that multiplies.
const maxPlaceholders = 100

// expand replaces each ${name} and ${name:default}.
func (all properties) expand(text string) (string, error) {
	e := expansion{properties: all, budget: maxPlaceholders}
	return e.expand(text)
}

type expansion struct {
	properties properties
	budget     int
}

func (e *expansion) expand(text string) (string, error) {
	before, rest, found := strings.Cut(text, "${")
	end := closingBrace(rest)
	if !found || end < 0 {
		return text, nil
	}
	if e.budget--; e.budget < 0 {
		return "", errors.New("its placeholders refer to themselves, or are too many")
	}
	value, err := e.resolve(rest[:end])
	if err != nil {
		return "", err
	}
	after, err := e.expand(rest[end+1:])
	return before + value + after, err
}

func closingBrace(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// resolve looks in the environment, then in the file. What the environment
// holds is taken as it is: a password may well contain "${".
func (e *expansion) resolve(placeholder string) (string, error) {
	name, fallback, hasFallback := strings.Cut(placeholder, ":")
	if _, value, set := lookupEnv(name); set {
		return value, nil
	}
	if p, found := e.properties.find(name); found {
		return e.expand(strings.Join(p.values, ","))
	}
	switch {
	case name == "random.uuid", name == "random.value":
		return rand.Text(), nil
	case name == "random.int", name == "random.long":
		return fmt.Sprint(mathrand.Int32()), nil
	case hasFallback:
		return e.expand(fallback)
	}
	return "", fmt.Errorf("${%s} is not set and has no default", name)
}
