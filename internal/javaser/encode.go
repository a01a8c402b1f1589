package javaser

import (
	"encoding/binary"
	"math"
	"math/big"
	"time"
	"unsafe"

	"github.com/taskrig/taskrig/internal/javahash"
)

const ownFormat = flagSerializable | flagWritesItself

var (
	numberClass  = &class{"java.lang.Number", 0x86ac951d0b94e08b, flagSerializable, nil, nil}
	booleanClass = &class{"java.lang.Boolean", 0xcd207280d59cfaee, flagSerializable, []field{{'Z', "value", ""}}, nil}
	shortClass   = &class{"java.lang.Short", 0x684d37133460da52, flagSerializable, []field{{'S', "value", ""}}, numberClass}
	integerClass = &class{"java.lang.Integer", 0x12e2a0a4f7818738, flagSerializable, []field{{'I', "value", ""}}, numberClass}
	longClass    = &class{"java.lang.Long", 0x3b8be490cc8f23df, flagSerializable, []field{{'J', "value", ""}}, numberClass}
	doubleClass  = &class{"java.lang.Double", 0x80b3c24a296bfb04, flagSerializable, []field{{'D', "value", ""}}, numberClass}
	dateClass    = &class{"java.util.Date", 0x686a81014b597419, ownFormat, nil, nil}
	bytesClass   = &class{"[B", 0xacf317f8060854e0, flagSerializable, nil, nil}
	stringsClass = &class{"[Ljava.lang.String;", 0xadd256e7e91d7b47, flagSerializable, nil, nil}

	bigIntegerClass = &class{"java.math.BigInteger", 0x8cfc9f1fa93bfb1d, ownFormat, []field{
		{'I', "bitCount", ""}, {'I', "bitLength", ""}, {'I', "firstNonzeroByteNum", ""}, {'I', "lowestSetBit", ""},
		{'I', "signum", ""}, {'[', "magnitude", "[B"},
	}, numberClass}

	arrayListClass = &class{"java.util.ArrayList", 0x7881d21d99c7619d, ownFormat, []field{{'I', "size", ""}}, nil}
	treeMapClass   = &class{"java.util.TreeMap", 0x0cc1f63e2d256ae6, ownFormat, []field{{'L', "comparator", "Ljava/util/Comparator;"}}, nil}
	hashMapClass   = &class{"java.util.HashMap", 0x0507dac1c31660d1, ownFormat, []field{{'F', "loadFactor", ""}, {'I', "threshold", ""}}, nil}
	linkedMapClass = &class{"java.util.LinkedHashMap", 0x34c04e5c106cc0fb, flagSerializable, []field{{'Z', "accessOrder", ""}}, hashMapClass}
	hashSetClass   = &class{"java.util.HashSet", 0xba44859596b8b734, ownFormat, nil, nil}

	dateTimeClass = &class{"org.joda.time.DateTime", 0xb83c78646a5bddf9, flagSerializable, nil, &class{
		"org.joda.time.base.BaseDateTime", 0xfffff9e14f5d2ea3, flagSerializable,
		[]field{{'J', "iMillis", ""}, {'L', "iChronology", "Lorg/joda/time/Chronology;"}}, nil,
	}}
	chronologyClass = &class{"org.joda.time.chrono.ISOChronology$Stub", 0xa9c8116671375027, ownFormat, nil, nil}
	zoneClass       = &class{"org.joda.time.DateTimeZone$Stub", 0xa62f019a7c321ae3, ownFormat, nil, nil}
)

// Encoder writes one object, byte for byte as Java's ObjectOutputStream does.
// Its zero value is ready. A method for a container takes a function that
// writes the content.
type Encoder struct {
	out     []byte
	handles map[any]uint32 // by identity
	count   uint32
}

// Stream returns what has been written.
func (e *Encoder) Stream() string { return header + string(e.out) }

// repeat writes a reference and returns true if an object with this identity
// has been written.
func (e *Encoder) repeat(identity any) bool {
	handle, ok := e.handles[identity]
	if ok {
		e.out = append(e.out, tagReference)
		e.int32(int(handle))
	}
	return ok
}

// assign gives out the next handle. A nil identity is never referred to.
func (e *Encoder) assign(identity any) {
	if identity != nil {
		if e.handles == nil {
			e.handles = map[any]uint32{}
		}
		e.handles[identity] = firstHandle + e.count
	}
	e.count++
}

// begin starts an object, or refers to its earlier occurrence and returns false.
func (e *Encoder) begin(tag byte, c *class, identity any) bool {
	if e.repeat(identity) {
		return false
	}
	e.out = append(e.out, tag)
	e.class(c)
	e.assign(identity)
	return true
}

func (e *Encoder) class(c *class) {
	if c == nil {
		e.Null()
		return
	}
	if e.repeat(c) {
		return
	}
	e.assign(c)
	e.out = append(e.out, tagClass)
	e.name(c.name)
	e.out = append(binary.BigEndian.AppendUint64(e.out, c.version), c.flags, 0, byte(len(c.fields)))
	for _, f := range c.fields {
		e.out = append(e.out, f.code)
		e.name(f.name)
		if f.signature != "" {
			e.String(f.signature)
		}
	}
	e.out = append(e.out, tagEnd)
	e.class(c.super)
}

func (e *Encoder) name(s string) { e.out = append(append(e.out, 0, byte(len(s))), s...) }

func (e *Encoder) int32(values ...int) {
	for _, n := range values {
		e.out = binary.BigEndian.AppendUint32(e.out, uint32(n))
	}
}

func (e *Encoder) int64(n int64) { e.out = binary.BigEndian.AppendUint64(e.out, uint64(n)) }

// block writes integers as a class's own data.
func (e *Encoder) block(values ...int) {
	e.out = append(e.out, tagBlock, byte(4*len(values)))
	e.int32(values...)
}

// Null writes null.
func (e *Encoder) Null() { e.out = append(e.out, tagNull) }

// Boolean writes a Boolean.
func (e *Encoder) Boolean(b bool) {
	var bit int64
	if b {
		bit = 1
	}
	e.boxed(booleanClass, bit, 1)
}

// Short writes a Short.
func (e *Encoder) Short(n int16) { e.boxed(shortClass, int64(n), 2) }

// Integer writes an Integer.
func (e *Encoder) Integer(n int32) { e.boxed(integerClass, int64(n), 4) }

// Long writes a Long.
func (e *Encoder) Long(n int64) { e.boxed(longClass, n, 8) }

func (e *Encoder) boxed(c *class, n int64, width int) {
	type cached struct {
		class *class
		n     int64
	}
	var identity any
	if n >= math.MinInt8 && n <= math.MaxInt8 { // Java keeps one object for each of these
		identity = cached{c, n}
	}
	if e.begin(tagObject, c, identity) {
		for shift := 8 * (width - 1); shift >= 0; shift -= 8 {
			e.out = append(e.out, byte(n>>shift))
		}
	}
}

// Double writes a Double.
func (e *Encoder) Double(f float64) {
	e.begin(tagObject, doubleClass, nil)
	if math.IsNaN(f) {
		e.int64(0x7ff8 << 48) // Java's one NaN
		return
	}
	e.int64(int64(math.Float64bits(f)))
}

// BigInteger writes a BigInteger.
func (e *Encoder) BigInteger(n *big.Int) {
	e.begin(tagObject, bigIntegerClass, nil)
	e.int32(-1, -1, -2, -2, n.Sign())
	e.Bytes(string(n.Bytes()))
	e.out = append(e.out, tagEnd)
}

// memory identifies a string or an array. Java writes a reference for the same
// object, not for an equal one, and Go strings that share their memory are the
// same in just that sense.
type memory struct {
	class  *class
	start  *byte
	length int
}

func memoryOf(c *class, s string) memory {
	if s == "" {
		return memory{class: c}
	}
	return memory{c, unsafe.StringData(s), len(s)} //nolint:gosec // the pointer is only compared
}

// String writes a String.
func (e *Encoder) String(s string) {
	identity := any(memoryOf(nil, s))
	if e.repeat(identity) {
		return
	}
	e.assign(identity)
	start := len(e.out)
	e.out = appendModifiedUTF8(append(e.out, tagString, 0, 0), s)
	text := e.out[start+3:]
	if len(text) <= math.MaxUint16 {
		binary.BigEndian.PutUint16(e.out[start+1:], uint16(len(text)))
		return
	}
	e.out = append(e.out[:start], tagLongString)
	e.int64(int64(len(text)))
	e.out = appendModifiedUTF8(e.out, s)
}

// Bytes writes a byte[].
func (e *Encoder) Bytes(content string) {
	if e.begin(tagArray, bytesClass, memoryOf(bytesClass, content)) {
		e.int32(len(content))
		e.out = append(e.out, content...)
	}
}

// Date writes a java.util.Date.
func (e *Encoder) Date(t time.Time) {
	e.begin(tagObject, dateClass, nil)
	e.out = append(e.out, tagBlock, 8)
	e.int64(t.UnixMilli())
	e.out = append(e.out, tagEnd)
}

// DateTime writes a Joda DateTime in UTC.
func (e *Encoder) DateTime(t time.Time) {
	e.begin(tagObject, dateTimeClass, nil)
	e.int64(t.UnixMilli())
	if e.begin(tagObject, chronologyClass, "the ISO chronology") {
		e.begin(tagObject, zoneClass, nil)
		e.out = append(e.out, tagBlock, 5)
		e.name("UTC")
		e.out = append(e.out, tagEnd, tagEnd)
	}
}

// Container writes an ArrayList, a HashSet, a String[], a TreeMap, a HashMap or a
// LinkedHashMap, by its class name; for any other it writes nothing and returns false.
// content writes the size items, or keys and values in turn. It is not called if a
// container with the same identity has been written.
func (e *Encoder) Container(className string, identity any, size int, content func()) bool {
	c, tag := containers[className], byte(tagObject)
	if c == stringsClass {
		tag = tagArray
	}
	if c == nil || !e.begin(tag, c, identity) {
		return c != nil
	}
	const loadFactor = 0x3f400000 // 0.75f
	buckets := javahash.Buckets(size)
	switch c {
	case stringsClass:
		e.int32(size)
		content()
		return true
	case arrayListClass:
		e.int32(size)
		e.block(size)
	case hashSetClass:
		e.block(buckets, loadFactor, size)
	case treeMapClass:
		e.Null()
		e.block(size)
	default:
		e.int32(loadFactor, min(size, 1)*buckets/4*3) // an empty map has no threshold yet
		e.block(buckets, size)
	}
	content()
	e.out = append(e.out, tagEnd)
	if c == linkedMapClass {
		e.out = append(e.out, 0) // accessOrder
	}
	return true
}

var containers = map[string]*class{
	arrayListClass.name: arrayListClass, hashSetClass.name: hashSetClass, stringsClass.name: stringsClass,
	treeMapClass.name: treeMapClass, hashMapClass.name: hashMapClass, linkedMapClass.name: linkedMapClass,
}
