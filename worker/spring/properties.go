package spring

import (
	"slices"
	"strings"
)

// A property is one leaf of a file, or an environment variable that overrides one.
type property struct {
	path    []string
	origin  string   // such as "line 3"
	values  []string // one for a scalar, any number for a list
	tag     string   // a scalar's YAML type, such as !!int
	literal bool     // it has no placeholders, whatever it looks like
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

func splitList(values ...string) []string {
	items := []string{}
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
