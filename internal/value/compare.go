package value

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/internal/javahash"
)

// Equal reports whether a.equals(b) in Java: Integer 1 is not Long 1.
// Two variables are equal if they have the same type and content.
func Equal(a, b Value) bool {
	if a.kind != b.kind || a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	switch a.kind {
	case Double:
		return compareDoubles(a.Float(), b.Float()) == 0
	case List:
		return Same(a, b) || equalCollections(a.Collection(), b.Collection())
	case Map:
		return Same(a, b) || equalMappings(a.Mapping(), b.Mapping())
	case Node, Host: // Spin compares by identity too
		return Same(a, b)
	default:
		return a.bits == b.bits && a.Text() == b.Text()
	}
}

// Same reports whether a and b are one object. A number, a String, a date and
// a node that holds one of these have no identity here.
func Same(a, b Value) bool {
	switch a.Content().kind {
	case List, Map, Host, Bytes, XML:
		return a.kind == b.kind && a.ref == b.ref
	default:
		return false
	}
}

// IsList reports whether c is a java.util.List, whose items have an index.
func (c *Collection) IsList() bool { return strings.Contains(c.Class, "List") }

// IsSet reports whether c is a java.util.Set.
func (c *Collection) IsSet() bool { return strings.HasSuffix(c.Class, "Set") }

// Index returns the position of the first item that equals v, or -1.
func (c *Collection) Index(v Value) int {
	return slices.IndexFunc(c.Items, func(item Value) bool { return Equal(item, v) })
}

func equalCollections(a, b *Collection) bool {
	if a.IsSet() && b.IsSet() {
		return len(a.Items) == len(b.Items) && len(OfHashSet(slices.Concat(a.Items, b.Items)).Collection().Items) == len(a.Items)
	}
	return a.IsList() && b.IsList() && slices.EqualFunc(a.Items, b.Items, Equal)
}

func equalMappings(a, b *Mapping) bool {
	return a.Len() == b.Len() && !slices.ContainsFunc(a.entries, func(e Entry) bool {
		i := b.find(e.Key)
		return i < 0 || !Equal(e.Value, b.entries[i].Value)
	})
}

// Comparable reports whether v is a java.lang.Comparable.
func (v Value) Comparable() bool {
	return v.kind >= Boolean && v.kind <= Date || v.kind == DateTime
}

// Compare returns a.compareTo(b), or the exception of values that are not of one comparable class.
func Compare(a, b Value) (int, error) {
	switch {
	case !a.Comparable():
		return 0, BadCast(a.Class(), "java.lang.Comparable")
	case a.kind == DateTime && b.kind != DateTime:
		return 0, BadCast(b.Class(), "org.joda.time.ReadableInstant")
	case a.kind != b.kind:
		return 0, BadCast(b.Class(), a.Class())
	case a.kind == String:
		return CompareText(a.Text(), b.Text()), nil
	case a.kind == Double:
		return compareDoubles(a.Float(), b.Float()), nil
	case a.kind == Short:
		return int(a.bits - b.bits), nil
	default:
		return cmp.Compare(a.bits, b.bits), nil
	}
}

// compareDoubles is Double.compare: NaN equals itself and is the greatest, and -0.0 is below 0.0.
func compareDoubles(a, b float64) int {
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return -cmp.Compare(a, b)
	case a == b:
		return cmp.Compare(math.Copysign(1, a), math.Copysign(1, b))
	default:
		return cmp.Compare(a, b)
	}
}

// HashCode returns Java's hashCode of a primitive, a String or a Date, and 0 for anything else.
func (v Value) HashCode() int32 {
	switch v.kind {
	case Boolean:
		return 1237 - 6*int32(v.bits)
	case Short, Integer:
		return int32(v.bits)
	case Long, Double, Date:
		return int32(v.bits ^ v.bits>>32)
	case String:
		return javahash.String(v.Text())
	default:
		return 0
	}
}
