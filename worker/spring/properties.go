package spring

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNodes stops aliases that multiply, or that refer to themselves.
const maxNodes = 100_000

// A property is one leaf of the file.
type property struct {
	path   []string
	line   int
	values []string // one for a scalar, any number for a list
	tag    string   // a scalar's YAML type, such as !!int
}

func (p property) key() string { return strings.Join(p.path, ".") }

// canonical is how Spring compares keys.
var canonical = func() func(string) string {
	separators := strings.NewReplacer("-", "", "_", "")
	return func(key string) string { return strings.ToLower(separators.Replace(key)) }
}()

type properties []property

// find returns the last property with the key, which overrides earlier ones.
func (all properties) find(key string) (property, bool) {
	key = canonical(key)
	for _, p := range slices.Backward(all) {
		if canonical(p.key()) == key {
			return p, true
		}
	}
	return property{}, false
}

// readProperties flattens the documents that the active profiles select.
func readProperties(text []byte) (properties, error) {
	var all properties
	flat := flattener{budget: maxNodes}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		flat.found = nil
		if err := flat.add(nil, document.Content[0], document.Line); err != nil {
			return nil, err
		}
		active, err := all.activates(flat.found)
		if err != nil {
			return nil, err
		}
		if active {
			all = append(all, flat.found...)
		}
	}
}

// activates reports whether a document that follows these properties applies.
func (all properties) activates(document properties) (bool, error) {
	condition, conditional := document.find("spring.config.activate.on-profile")
	if !conditional {
		if condition, conditional = document.find("spring.profiles"); !conditional {
			return true, nil
		}
	}
	active, err := all.expand("${spring.profiles.active:default}")
	if err != nil {
		return false, fmt.Errorf("spring.profiles.active: %w", err)
	}
	for _, profile := range splitList(condition.values...) {
		if strings.ContainsAny(profile, "&|()") {
			return false, fmt.Errorf("line %d: profile expressions are not supported; list the profiles", condition.line)
		}
		if name, negated := strings.CutPrefix(profile, "!"); slices.Contains(splitList(active), name) != negated {
			return true, nil
		}
	}
	return false, nil
}

func splitList(values ...string) []string {
	items := []string{}
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

type flattener struct {
	found  properties
	budget int
}

// A key's parts are parted by dots, except within brackets.
var keyPart = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

func (f *flattener) add(path []string, node *yaml.Node, line int) error {
	if f.budget -= 1 + len(path); f.budget < 0 {
		return errors.New("the configuration has too many keys; check its aliases")
	}
	switch node.Kind {
	case yaml.AliasNode:
		return f.add(path, node.Alias, line)
	case yaml.MappingNode:
		return f.addMapping(path, node, line)
	case yaml.SequenceNode:
		return f.addList(path, node, line)
	}
	leaf := property{path: path, line: line, tag: node.ShortTag()}
	if leaf.tag != "!!null" {
		leaf.values = []string{node.Value}
	}
	f.found = append(f.found, leaf)
	return nil
}

func (f *flattener) addMapping(path []string, node *yaml.Node, line int) error {
	if len(node.Content) == 0 {
		f.found = append(f.found, property{path: path, line: line, tag: "!!null"})
	}
	for _, merging := range [...]bool{true, false} { // a mapping's own keys override merged ones
		for pair := range slices.Chunk(node.Content, 2) {
			key, values, inner := pair[0], pair[1:], slices.Clip(path)
			switch {
			case (key.ShortTag() == "!!merge") != merging:
				continue
			case !merging:
				for _, part := range keyPart.FindAllString(key.Value, -1) {
					inner = append(inner, strings.Trim(part, "[]"))
				}
			case values[0].Kind == yaml.SequenceNode:
				values = values[0].Content
			}
			for _, value := range slices.Backward(values) {
				if err := f.add(inner, value, key.Line); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (f *flattener) addList(path []string, node *yaml.Node, line int) error {
	list := property{path: path, line: line, tag: "!!seq"}
	for i, item := range node.Content {
		if item.Kind == yaml.AliasNode {
			item = item.Alias
		}
		if item.Kind == yaml.ScalarNode {
			f.budget--
			list.values = append(list.values, item.Value)
		} else if err := f.add(append(slices.Clip(path), fmt.Sprint(i)), item, item.Line); err != nil {
			return err
		}
	}
	f.found = append(f.found, list)
	return nil
}
