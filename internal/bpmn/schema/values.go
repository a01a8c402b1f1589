package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taskrig/taskrig/internal/bpmn/xmltree"
)

// A simpleType describes a text. The zero value takes any.
type simpleType struct {
	name   string
	values []string // if it is a list of values
}

func parseSimpleType(text string) simpleType {
	name, values, listed := strings.Cut(text, "(")
	if listed {
		return simpleType{name, strings.Split(strings.TrimSuffix(values, ")"), ",")}
	}
	return simpleType{name: name}
}

// value checks a text of n, and returns it with its white space collapsed.
// It reports the first of the two errors that a bad text earns.
func (v *validator) value(n *xmltree.Node, at xmltree.Position, t simpleType, text string) (string, bool) {
	if t.name == "" {
		return text, true
	}
	collapsed := text
	if t.values == nil && strings.ContainsFunc(text, isSpace) {
		collapsed = strings.Join(strings.FieldsFunc(text, isSpace), " ")
	}
	if fault := v.fault(n, t, collapsed); fault != "" {
		v.report(n, at, "%s", fault)
		return text, false
	}
	return collapsed, true
}

func (v *validator) fault(n *xmltree.Node, t simpleType, text string) string {
	valid, kind := true, t.name
	switch t.name {
	case "ID", "IDREF":
		if valid, kind = isNCName(text), "NCName"; valid && t.name == "IDREF" {
			v.references = append(v.references, Reference{text, n})
		} else if valid {
			if v.ids[text] {
				return "cvc-id.2: There are multiple occurrences of ID value '" + text + "'."
			}
			v.ids[text] = true
		}
	case "QName":
		prefix, local, prefixed := strings.Cut(text, ":")
		if valid = isNCName(prefix) && (!prefixed || isNCName(local)); valid && prefixed {
			if _, bound := n.Namespace(prefix); !bound {
				return "UndeclaredPrefix: Cannot resolve '" + text + "' as a QName: the prefix '" + prefix + "' is not declared."
			}
		}
	case "boolean":
		valid = text == "true" || text == "false" || text == "1" || text == "0"
	case "integer", "int":
		digits := strings.TrimLeft(text, "+-")
		valid, kind = digits != "" && len(text)-len(digits) <= 1 && strings.Trim(digits, "0123456789") == "", "integer"
	case "double":
		valid = isDouble(text)
	case "anyURI":
		valid = isURI(text)
	default:
		if !slices.Contains(t.values, text) {
			return "cvc-enumeration-valid: Value '" + text + "' is not facet-valid with respect to enumeration '[" +
				strings.Join(t.values, ", ") + "]'. It must be a value from the enumeration."
		}
	}
	if valid {
		return ""
	}
	return "cvc-datatype-valid.1.2.1: '" + text + "' is not a valid value for '" + kind + "'."
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }

func isNCName(text string) bool {
	for i, r := range text {
		switch {
		case r == '_' || unicode.IsLetter(r) && r <= 0xD7A3 && (r < 0x80 || r >= 0xC0):
		case i > 0 && (r == '-' || r == '.' || r == '·' || unicode.IsDigit(r) || unicode.IsMark(r)):
		default:
			return false
		}
	}
	return text != ""
}

func isDouble(text string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '9' && r != 'e' && r != 'E' }) {
		return text == "INF" || text == "-INF" || text == "NaN"
	}
	x, err := strconv.ParseFloat(text, 64)
	return err == nil || x != 0 // too large a number is infinite
}

// isURI refuses little: Java's validator escapes what it can before it looks.
func isURI(text string) bool {
	if strings.Count(text, "#") > 1 {
		return false
	}
	for _, escape := range strings.Split(text, "%")[1:] {
		if _, err := strconv.ParseUint(escape[:min(2, len(escape))], 16, 8); err != nil || len(escape) < 2 {
			return false
		}
	}
	scheme, rest, found := strings.Cut(text, ":")
	if !found || strings.ContainsAny(scheme, "/?#") {
		return true
	}
	return rest != "" && isNCName(strings.ReplaceAll(scheme, "+", "-")) && !strings.Contains(scheme, "_")
}
