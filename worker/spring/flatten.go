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

const (
	maxFileSize = 1 << 20

	// maxNodes stops aliases that multiply, or that refer to themselves.
	maxNodes = 100_000
)

// readDocuments flattens each YAML document of a file.
func readDocuments(r io.Reader, file string) ([]properties, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, errors.New("the configuration is larger than 1 MiB")
	}
	var documents []properties
	flat := flattener{file: file, budget: maxNodes}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		flat.found = nil
		if err := flat.add(nil, document.Content[0], document.Line); err != nil {
			return nil, err
		}
		documents = append(documents, flat.found)
	}
}

type flattener struct {
	file   string // named in origins, if it is not the main one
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
	leaf := property{path: path, origin: f.origin(line), tag: node.ShortTag()}
	if leaf.tag != "!!null" {
		leaf.values = []string{node.Value}
	}
	f.addLeaf(leaf)
	return nil
}

// addLeaf joins items that are written as names[0] and names[1] into a list.
func (f *flattener) addLeaf(leaf property) {
	if n := len(leaf.path) - 1; n > 0 && isIndex(leaf.path[n]) {
		leaf.path, leaf.tag = leaf.path[:n], "!!seq"
		if last := len(f.found) - 1; last >= 0 && slices.Equal(f.found[last].path, leaf.path) {
			f.found[last].values = append(f.found[last].values, leaf.values...)
			return
		}
	}
	f.found = append(f.found, leaf)
}

func isIndex(part string) bool { return strings.Trim(part, "0123456789") == "" }

func (f *flattener) origin(line int) string {
	return strings.TrimSpace(fmt.Sprint(f.file, " line ", line))
}

func (f *flattener) addMapping(path []string, node *yaml.Node, line int) error {
	if len(node.Content) == 0 {
		f.found = append(f.found, property{path: path, origin: f.origin(line), tag: "!!null"})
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
	list := property{path: path, origin: f.origin(line), tag: "!!seq"}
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
