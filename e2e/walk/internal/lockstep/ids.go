package lockstep

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	nameOpen  = "«"
	nameClose = "»"
	uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
)

// NoSuchID is shaped like an id and stands for itself on every engine.
const NoSuchID = "ffffffff-ffff-ffff-ffff-ffffffffffff"

// replaceIDs rewrites each UUID in text.
func replaceIDs(text string, with func(id string) string) string {
	var out strings.Builder
	done := 0
	for at := 0; at+len(uuidShape) <= len(text); at++ {
		if id := text[at : at+len(uuidShape)]; id[8] == '-' && isUUID(id) {
			out.WriteString(text[done:at])
			out.WriteString(with(id))
			done = at + len(id)
			at = done - 1
		}
	}
	out.WriteString(text[done:])
	return out.String()
}

func isUUID(text string) bool {
	for i := range len(uuidShape) {
		c := text[i]
		hex := '0' <= c && c <= '9' || 'a' <= c && c <= 'f'
		if uuidShape[i] == 'x' && !hex || uuidShape[i] == '-' && c != '-' {
			return false
		}
	}
	return true
}

// replaceNames rewrites each «name» in text, guillemets included.
func replaceNames(text string, with func(name string) string) string {
	var out strings.Builder
	for {
		start := strings.Index(text, nameOpen)
		length := strings.Index(text[max(start, 0):], nameClose)
		if start < 0 || length < 0 {
			return out.String() + text
		}
		end := start + length + len(nameClose)
		out.WriteString(text[:start])
		if name := text[start:end]; strings.Contains(name, "#") {
			out.WriteString(with(name))
		} else {
			out.WriteString(name) // a model's own quotation
		}
		text = text[end:]
	}
}

// naming maps one engine's ids to names and back, one to one.
type naming struct {
	names  map[string]string // by id
	ids    map[string]string // by name
	counts map[string]int    // how many names share a stem
}

// newNaming knows the UUIDs that the models spell out, which are text and not ids.
func newNaming(models Models) naming {
	n := naming{names: map[string]string{NoSuchID: NoSuchID}, ids: map[string]string{}, counts: map[string]int{}}
	for _, xml := range models {
		replaceIDs(xml, func(id string) string {
			n.names[id] = id
			return ""
		})
	}
	return n
}

func (n naming) bind(name, id string) {
	n.names[id], n.ids[name] = name, id
}

// christen gives a name to each id in the records that has none.
func (n naming) christen(view string, records []string) {
	for _, record := range records {
		fresh := false
		replaceIDs(record, func(id string) string {
			fresh = fresh || n.names[id] == ""
			return ""
		})
		if fresh {
			n.christenFields(view, Fields(record))
		}
	}
}

var notInName = regexp.MustCompile(`[^\w.-]+`)

func (n naming) christenFields(view string, fields map[string]any) {
	label := ""
	for _, field := range []string{"activityId", "taskDefinitionKey", "definitionKey", "key", "name"} {
		if text, ok := fields[field].(string); ok {
			label = "/" + notInName.ReplaceAllString(replaceIDs(text, func(id string) string { return id[:8] }), "_")
			break
		}
	}
	name := func(stem string, value any) {
		replaceIDs(encode(value), func(id string) string {
			if n.names[id] == "" {
				n.counts[stem]++
				n.bind(fmt.Sprintf("%s%s#%d%s", nameOpen, stem, n.counts[stem], nameClose), id)
			}
			return ""
		})
	}
	name(view+label, fields["id"])
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		name(strings.TrimSuffix(field, "Id")+label, fields[field])
	}
}

// apply puts names in place of the ids that have one.
func (n naming) apply(record string) string {
	return replaceIDs(record, func(id string) string {
		if name, ok := n.names[id]; ok {
			return name
		}
		return id
	})
}

func (n naming) applyAll(records []string) []string {
	named := make([]string, len(records))
	for i, record := range records {
		named[i] = n.apply(record)
	}
	return named
}
