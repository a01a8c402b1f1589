package javaser

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"
)

// maxNumberBytes keeps the conversion of a BigInteger to decimal quick.
const maxNumberBytes = 4096

// instance is an object as the stream holds it.
type instance struct {
	lineage []*class // its class first
	fields  []namedValue
	data    []byte // what its classes wrote by themselves: primitives,
	objects []any  // and objects
}

type namedValue struct {
	name  string
	value any
}

// unreadable says why an object has no Go form. It spreads to the objects that
// hold it, except those that do not need it: a TreeMap and its comparator, say.
type unreadable string

func (in *instance) field(name string) any {
	for _, f := range in.fields {
		if f.name == name {
			return f.value
		}
	}
	return in.malformed()
}

func (in *instance) malformed() unreadable {
	return unreadable("cannot read a " + in.lineage[0].name + ": its class wrote a format of its own")
}

// plain returns the Go form of the object, by the nearest class that has one.
func (in *instance) plain() any {
	for _, c := range in.lineage {
		if v, ok := in.asCollection(c.name); ok {
			return v
		}
		if v, ok := in.asScalar(c.name); ok {
			return v
		}
	}
	if len(in.data)+len(in.objects) > 0 {
		return in.malformed()
	}
	pairs := make([]any, 0, 2*len(in.fields))
	for _, f := range in.fields {
		pairs = append(pairs, f.name, f.value)
	}
	return in.mapOf(pairs)
}

func (in *instance) asCollection(className string) (any, bool) {
	name, ok := strings.CutPrefix(className, "java.util.")
	if !ok {
		return nil, false
	}
	switch name {
	case "ArrayList", "LinkedList", "ArrayDeque", "HashSet", "concurrent.CopyOnWriteArrayList",
		"Collections$EmptyList", "Collections$EmptySet":
		return listOf(in.objects), true
	case "TreeSet": // its comparator comes first
		return listOf(in.objects[min(1, len(in.objects)):]), true
	case "Vector":
		items, _ := in.field("elementData").([]any)
		if n, ok := in.field("elementCount").(int64); ok && n >= 0 && n <= int64(len(items)) {
			return items[:n], true
		}
		return in.malformed(), true
	case "Arrays$ArrayList":
		return in.field("a"), true
	case "Collections$SingletonList", "Collections$SingletonSet":
		return listOf([]any{in.field("element")}), true
	case "Collections$UnmodifiableCollection", "Collections$SynchronizedCollection":
		return in.field("c"), true
	case "HashMap", "TreeMap", "Hashtable", "Collections$EmptyMap":
		return in.mapOf(in.objects), true
	case "concurrent.ConcurrentHashMap": // a pair of nulls comes last
		return in.mapOf(in.objects[:max(0, len(in.objects)-2)]), true
	case "Collections$SingletonMap":
		return in.mapOf([]any{in.field("k"), in.field("v")}), true
	case "Collections$UnmodifiableMap", "Collections$SynchronizedMap":
		return in.field("m"), true
	case "CollSer": // stands for what List.of, Set.of and Map.of make
		const mapTag = 3
		if tag, _ := in.field("tag").(int64); tag&0xff == mapTag {
			return in.mapOf(in.objects), true
		}
		return listOf(in.objects), true
	}
	return nil, false
}

func (in *instance) asScalar(className string) (any, bool) {
	switch className {
	case "java.lang.Boolean", "java.lang.Byte", "java.lang.Short", "java.lang.Integer", "java.lang.Long",
		"java.lang.Float", "java.lang.Double", "java.lang.Character":
		return in.field("value"), true
	case "java.math.BigInteger":
		return in.bigInteger(), true
	case "java.math.BigDecimal":
		return in.bigDecimal(), true
	case "java.util.Date":
		if len(in.data) != 8 {
			return in.malformed(), true
		}
		date := time.UnixMilli(int64(bigEndian(in.data))).UTC()
		if nanos, ok := in.field("nanos").(int64); ok { // a java.sql.Timestamp
			date = date.Truncate(time.Second).Add(time.Duration(nanos))
		}
		return date, true
	case "org.joda.time.base.BaseDateTime":
		millis, ok := in.field("iMillis").(int64)
		return time.UnixMilli(millis).UTC(), ok
	case "java.time.Ser":
		return in.javaTime(), true
	case "java.util.UUID":
		high, ok := in.field("mostSigBits").(int64)
		low, _ := in.field("leastSigBits").(int64)
		h := fmt.Sprintf("%016x%016x", uint64(high), uint64(low))
		return strings.Join([]string{h[:8], h[8:12], h[12:16], h[16:20], h[20:]}, "-"), ok
	}
	return nil, false
}

func (in *instance) bigInteger() any {
	magnitude, ok := in.field("magnitude").([]byte)
	if !ok {
		return in.malformed()
	}
	if len(magnitude) > maxNumberBytes {
		return unreadable(fmt.Sprintf("a number is longer than %d bytes", maxNumberBytes))
	}
	n := new(big.Int).SetBytes(magnitude)
	if sign, _ := in.field("signum").(int64); sign < 0 {
		n.Neg(n)
	}
	return json.Number(n.String())
}

func (in *instance) bigDecimal() any {
	unscaled, ok := in.field("intVal").(json.Number)
	scale, _ := in.field("scale").(int64)
	switch {
	case !ok || strings.ContainsAny(string(unscaled), ".E"):
		return in.malformed()
	case scale == 0:
		return unscaled
	case scale < 0 || scale > int64(len(unscaled))+6:
		return json.Number(fmt.Sprintf("%sE%+d", unscaled, -scale))
	}
	digits := strings.TrimPrefix(string(unscaled), "-")
	sign := string(unscaled[:len(unscaled)-len(digits)])
	digits = strings.Repeat("0", max(0, int(scale)+1-len(digits))) + digits
	point := len(digits) - int(scale)
	return json.Number(sign + digits[:point] + "." + digits[point:])
}

// javaTime reads an Instant or a LocalDate, the latter as midnight in UTC.
func (in *instance) javaTime() any {
	const instant, localDate = 2, 3
	switch b := in.data; {
	case len(b) == 13 && b[0] == instant:
		return time.Unix(int64(bigEndian(b[1:9])), int64(bigEndian(b[9:]))).UTC()
	case len(b) == 7 && b[0] == localDate:
		return time.Date(int(int32(bigEndian(b[1:5]))), time.Month(b[5]), int(b[6]), 0, 0, 0, 0, time.UTC)
	}
	return unreadable("cannot read a java.time value other than an Instant or a LocalDate")
}

func isUnreadable(v any) bool {
	_, ok := v.(unreadable)
	return ok
}

func listOf(items []any) any {
	if i := slices.IndexFunc(items, isUnreadable); i >= 0 {
		return items[i]
	}
	if items == nil {
		return []any{}
	}
	return items
}

// mapOf makes a map of alternating keys and values.
func (in *instance) mapOf(pairs []any) any {
	if i := slices.IndexFunc(pairs, isUnreadable); i >= 0 {
		return pairs[i]
	}
	if len(pairs)%2 != 0 {
		return in.malformed()
	}
	m := make(map[string]any, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		var key string
		switch k := pair[0].(type) {
		case string:
			key = k
		case nil:
			key = "null"
		case bool, int64, float64, json.Number:
			key = fmt.Sprint(k)
		case time.Time:
			key = k.Format(time.RFC3339Nano)
		default:
			return unreadable("cannot read a map whose keys are objects")
		}
		if _, taken := m[key]; taken {
			return unreadable("cannot read a " + in.lineage[0].name + ": two of its keys have the same text")
		}
		m[key] = pair[1]
	}
	return m
}
