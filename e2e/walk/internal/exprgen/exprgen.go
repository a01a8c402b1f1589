// Package exprgen makes seeded random expressions and timers, valid and
// invalid, over one variable of every type. None depends on an id or on chance.
package exprgen

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Generator draws from one source of randomness.
type Generator struct{ random *rand.Rand }

// New returns a generator that draws from random.
func New(random *rand.Rand) *Generator { return &Generator{random} }

// Variables returns the variables that the expressions read, as the REST API takes them.
func (*Generator) Variables() map[string]json.RawMessage {
	object := func(typeName, document string) string {
		quoted, _ := json.Marshal(document)
		return `{"type":"Object","value":` + string(quoted) +
			`,"valueInfo":{"objectTypeName":"` + typeName + `","serializationDataFormat":"application/json"}}`
	}
	all := map[string]json.RawMessage{}
	for name, variable := range map[string]string{
		"yes":     `{"type":"Boolean","value":true}`,
		"no":      `{"type":"Boolean","value":false}`,
		"small":   `{"type":"Short","value":3}`,
		"count":   `{"type":"Integer","value":7}`,
		"large":   `{"type":"Long","value":9007199254740993}`,
		"price":   `{"type":"Double","value":2.5}`,
		"word":    `{"type":"String","value":"Straße, a b"}`,
		"seven":   `{"type":"String","value":"7"}`,
		"blank":   `{"type":"String","value":""}`,
		"nothing": `{"type":"Null"}`,
		"unset":   `{"type":"Integer","value":null}`,
		"day":     `{"type":"Date","value":"2024-02-29T23:30:05.120+0000"}`,
		"blob":    `{"type":"Bytes","value":"AQI="}`,
		"upload":  `{"type":"File","value":"aGk=","valueInfo":{"filename":"a.txt"}}`,
		"markup":  `{"type":"Xml","value":"<a z='1' b='&amp;'> <c>t</c><d></d></a>"}`,
		"list":    `{"value":[1,"a",2.5,null,true,[7],"a"]}`,
		"map":     `{"value":{"b":1,"a":"x","on":true,"in":{"a":3000000000},"none":{}}}`,
		"names":   object("java.util.ArrayList<java.lang.String>", `["b","a"]`),
		"table":   object("java.util.HashMap<java.lang.Object,java.lang.Object>", `{"a":1,"b":[2],"on":false}`),
		"doc":     `{"type":"Json","value":"{\"a\": 1, \"b\":\"x\",\"on\":true,\"none\":null,\"in\":{\"a\":1e1},\"all\":[{\"a\":1,\"b\":\"7\"},{\"a\":2.5},3,\"x\"]}"}`,
	} {
		all[name] = json.RawMessage(variable)
	}
	return all
}

// Condition returns a valid expression that nearly always yields a Boolean.
func (g *Generator) Condition() string { return "${" + g.expand("<boolean>", 3, 0) + "}" }

// Any returns an expression of any type. About one in three fails, some of them at deployment.
func (g *Generator) Any() string {
	const confusion = 12
	text := g.expand("<template>", 2+g.random.IntN(3), confusion)
	if g.random.IntN(12) == 0 {
		return g.damage(text, `'"\(){}[].,:?=&|!$#1e `)
	}
	return text
}

// Timer returns the text of a "timeDuration", a "timeDate" or a "timeCycle". About one in six is invalid.
func (g *Generator) Timer(kind string) string {
	text := g.expand("<"+kind+">", 9, 0)
	if g.random.IntN(6) > 0 || strings.Contains(text, " ") {
		return text
	}
	// Camunda steps through an endless cycle from its start, which can take it hours;
	// and it counts ancient years by the Julian calendar.
	damaged := g.damage(text, "PTRMS-:/.x")
	if strings.HasPrefix(damaged, "R/") || len(year.FindAllString(damaged, -1)) != len(year.FindAllString(text, -1)) {
		return text
	}
	return damaged
}

var year = regexp.MustCompile(`(^|/)20\d\d`)

var placeholder = regexp.MustCompile(`<[a-zA-Z]+>`)

// expand replaces each placeholder by one of its rules. Out of depth it takes
// only rules without placeholders. Of every hundred operands, confusion have a random type.
func (g *Generator) expand(text string, depth, confusion int) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		rules := grammar[name]
		if slices.Contains(grammar["<any>"], name) && g.random.IntN(100) < confusion {
			rules = grammar["<any>"]
		}
		if leaves := slices.DeleteFunc(slices.Clone(rules), placeholder.MatchString); len(leaves) > 0 && (depth <= 0 || g.random.IntN(5) == 0) {
			rules = leaves
		}
		return g.expand(rules[g.random.IntN(len(rules))], depth-1, confusion)
	})
}

// damage deletes a character, or inserts one of these.
func (g *Generator) damage(text, characters string) string {
	runes := []rune(text)
	at := g.random.IntN(len(runes))
	if g.random.IntN(2) == 0 && len(runes) > 1 {
		return string(slices.Delete(runes, at, at+1))
	}
	return string(slices.Insert(runes, at, rune(characters[g.random.IntN(len(characters))])))
}
