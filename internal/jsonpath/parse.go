package jsonpath

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/internal/value"
)

// maxLength also bounds how deep filters nest.
const maxLength = 4096

// Compile reads a path made of names, indexes, slices, *, .., filters that
// compare with a literal, and length(). Anything else is a [value.UnsupportedError].
func Compile(source string) (Path, error) {
	p := parser{rest: strings.TrimSpace(source)}
	if p.rest == "" || strings.HasSuffix(p.rest, ".") || strings.HasSuffix(p.rest, "[") {
		return nil, ErrMalformed
	}
	if len(source) > maxLength {
		return nil, value.Unsupported("a JsonPath of more than %d bytes", maxLength)
	}
	if !p.skip("$") && !p.skip("@") {
		p.rest = "." + p.rest
	}
	path := p.path()
	if p.failed || p.rest != "" {
		return nil, value.Unsupported("the JsonPath '%s', which is malformed or uncommon,", source)
	}
	return path, nil
}

type parser struct {
	rest   string
	failed bool
}

func (p *parser) skip(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// token is skip after spaces.
func (p *parser) token(text string) bool {
	p.rest = strings.TrimLeft(p.rest, " ")
	return p.skip(text)
}

func (p *parser) require(ok bool) {
	if !ok {
		p.rest, p.failed = "", true
	}
}

// until takes the text before any of the characters.
func (p *parser) until(characters string) string {
	end := strings.IndexAny(p.rest+characters, characters)
	taken := p.rest[:end]
	p.rest = p.rest[end:]
	return taken
}

func (p *parser) path() (path Path) {
	for {
		switch {
		case p.skip(".length()"), p.skip(".size()"):
			p.require(!slices.ContainsFunc(path, func(s step) bool { return s.many }))
			return append(path, length)
		case p.skip("..*"):
			return append(path, descend(wildcard))
		case p.skip(".."):
			path = append(path, descend(p.name()))
		case p.skip(".*"), p.skip("[*]"), p.skip(".[*]"):
			path = append(path, wildcard)
		case p.skip("["), p.skip(".["):
			path = append(path, p.bracket())
			p.require(p.token("]"))
		case p.skip("."):
			path = append(path, p.name())
		default:
			return path
		}
	}
}

func (p *parser) name() step {
	name := p.until(".[]() <>=!&|")
	p.require(name != "")
	return member(name)
}

func (p *parser) quoted() (string, bool) {
	for _, quote := range [...]string{`'`, `"`} {
		if p.token(quote) {
			text := p.until(quote + `\`)
			p.require(p.skip(quote))
			return text, true
		}
	}
	return "", false
}

func (p *parser) bracket() step {
	if name, ok := p.quoted(); ok {
		return member(name)
	}
	if p.skip("?(") {
		keep := p.or()
		p.require(p.token(")"))
		return filter(keep)
	}
	integer := func(text string) int {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		p.require(err == nil)
		return n
	}
	text := p.until("]")
	switch from, to, isSlice := strings.Cut(text, ":"); {
	case isSlice && from == "":
		return slice(0, integer(to))
	case isSlice && to == "":
		return slice(integer(from), math.MaxInt)
	case isSlice:
		p.require(!strings.Contains(text, "-"))
		return slice(integer(from), integer(to))
	}
	var all []int
	for index := range strings.SplitSeq(text, ",") {
		all = append(all, integer(index))
	}
	return indexes(all)
}
