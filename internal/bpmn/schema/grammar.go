package schema

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed grammar.txt
var grammarText string

var loadGrammar = sync.OnceValue(func() *grammar { return parseGrammar(grammarText) })

type name struct{ space, local string }

type grammar struct {
	elements map[name]*complexType // global ones
	types    map[name]*complexType
}

// A complexType describes an element. It includes what it inherits.
type complexType struct {
	name     name
	base     *complexType
	head     *complexType // the global element that this one may stand in for
	abstract bool
	mixed    bool
	open     bool
	// The children follow one of these sequences, which all start with the inherited part.
	choices [][]particle
	attrs   []attribute
}

// A particle is one step in a sequence of children.
type particle struct {
	name     name // its local part may be "##any" or "##other"
	min, max int
	global   bool
	complex  *complexType
	simple   simpleType
}

type attribute struct {
	name     string
	kind     simpleType
	required bool
}

func (t *complexType) derivesFrom(base *complexType) bool {
	for t != nil && t != base {
		t = t.base
	}
	return t != nil
}

func (t *complexType) standsFor(head *complexType) bool {
	for t != nil && t != head {
		t = t.head
	}
	return t != nil
}

// A grammarParser reads the notation that grammar.txt explains.
type grammarParser struct {
	grammar
	spaces map[string]string // by prefix
	space  string            // of the current section
}

func parseGrammar(text string) *grammar {
	p := grammarParser{
		grammar: grammar{map[name]*complexType{}, map[name]*complexType{}},
		spaces:  map[string]string{},
	}
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "prefix":
			p.spaces[words[1]] = words[2]
		case words[0] == "namespace":
			p.space = p.spaces[words[1]]
		default:
			p.define(words)
		}
	}
	return &p.grammar
}

// entry returns the type that a reference names, which may be defined only later.
func (p *grammarParser) entry(reference string) (name, *complexType) {
	n := name{p.space, reference}
	if prefix, local, foreign := strings.Cut(reference, "."); foreign {
		n = name{p.spaces[prefix], local}
	}
	if p.elements[n] == nil {
		p.elements[n] = &complexType{}
	}
	return n, p.elements[n]
}

func (p *grammarParser) define(words []string) {
	header, parts := words, []string(nil)
	if i := slices.Index(words, ":"); i >= 0 {
		header, parts = words[:i], words[i+1:]
	}
	flag := func(word string) bool {
		set := header[0] == word
		if set {
			header = header[1:]
		}
		return set
	}
	abstract, open, mixed := flag("abstract"), flag("open"), flag("mixed")
	local, typeName, renamed := strings.Cut(header[0], "/")
	switch {
	case renamed:
	case p.space == Model:
		typeName = "t" + strings.ToUpper(local[:1]) + local[1:]
	default:
		typeName = local
	}
	_, t := p.entry(local)
	*t = complexType{name: name{p.space, typeName}, abstract: abstract, open: open, mixed: mixed}
	p.types[t.name] = t

	var inherited []particle
	for header = header[1:]; len(header) > 0; header = header[2:] {
		_, other := p.entry(header[1])
		if header[0] == "in" {
			t.head = other
			continue
		}
		t.base, t.open, t.mixed, t.attrs = other, other.open, other.mixed, slices.Clip(other.attrs)
		t.choices, inherited = slices.Clone(other.choices), slices.Clip(other.choices[0])
	}
	if len(t.choices) <= 1 {
		t.choices = [][]particle{inherited}
	}
	for _, part := range parts {
		switch last := &t.choices[len(t.choices)-1]; part[0] {
		case '|':
			t.choices = append(t.choices, inherited)
		case '@':
			text, required := strings.CutSuffix(part[1:], "!")
			local, kind, _ := strings.Cut(text, ":")
			t.attrs = append(t.attrs, attribute{local, parseSimpleType(kind), required})
		default:
			*last = append(*last, p.particle(part))
		}
	}
}

var shortBounds = map[byte]string{'?': "0,1", '*': "0,", '+': "1,"}

func (p *grammarParser) particle(text string) particle {
	step := particle{min: 1, max: 1}
	if i := strings.IndexAny(text, "?*+{"); i >= 0 {
		least, most, _ := strings.Cut(cmp.Or(shortBounds[text[i]], strings.Trim(text[i:], "{}")), ",")
		step.min, _ = strconv.Atoi(least)
		if step.max, _ = strconv.Atoi(most); most == "" {
			step.max = math.MaxInt
		}
		text = text[:i]
	}
	switch local, kind, isLocal := strings.Cut(text, ":"); {
	case kind == "QName" || kind == "IDREF":
		step.name, step.simple = name{p.space, local}, parseSimpleType(kind)
	case isLocal:
		step.name = name{p.space, local}
		_, step.complex = p.entry(kind)
	case strings.HasPrefix(text, "##"):
		step.name = name{p.space, text}
	default:
		step.global = true
		step.name, step.complex = p.entry(text)
	}
	return step
}
