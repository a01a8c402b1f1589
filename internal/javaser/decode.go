package javaser

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

const (
	maxDepth = 1000
	// maxGrowth bounds what repeated references add to a result, which whoever
	// walks it pays for: forty nested pairs would otherwise make a trillion items.
	maxGrowth = 64 << 20
)

// Decode returns the object in stream as nil, bool, int64, float64,
// [encoding/json.Number], string, [time.Time], []byte, []any or map[string]any.
//
// Collections and arrays become slices, maps become maps with their keys as
// text, an enum its name, and an object of any other class a map of its fields.
// An object that occurs twice in the stream is shared in the result. It is an
// error if an object contains itself, if a class unknown to Decode wrote its own
// format, if objects nest over 1,000 deep, or if references add over 64 MiB.
func Decode(stream []byte) (any, error) {
	rest, ok := bytes.CutPrefix(stream, []byte(header))
	if !ok {
		return nil, errors.New("not a serialized Java object")
	}
	d := decoder{rest: rest, length: len(stream)}
	v := d.object()
	if unknown, ok := v.(unreadable); ok {
		d.fail("%s", unknown)
	}
	if d.err != nil {
		return nil, fmt.Errorf("serialized Java object: %w", d.err)
	}
	return v, nil
}

// decoder keeps its first error, after which every read yields zeros.
type decoder struct {
	rest    []byte
	length  int
	handles []handle
	depth   int
	growth  int
	err     error
}

// handle is something that a later part of the stream may refer to.
type handle struct {
	value any
	size  int // with its references expanded; 0 until it has been read to its end
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err, d.rest = fmt.Errorf(format, args...), nil
	}
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.fail("it is cut short")
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) uint(width uint64) uint64 { return bigEndian(d.take(width)) }

func bigEndian(b []byte) (n uint64) {
	for _, c := range b {
		n = n<<8 | uint64(c)
	}
	return n
}

func (d *decoder) text(lengthWidth uint64) string {
	s, ok := fromModifiedUTF8(d.take(d.uint(lengthWidth)))
	if !ok {
		d.fail("it holds malformed text")
	}
	return s
}

// remember gives the next handle to what read returns.
func (d *decoder) remember(read func() any) any {
	index, start := len(d.handles), d.growth-len(d.rest)
	d.handles = append(d.handles, handle{})
	v := read()
	d.handles[index] = handle{v, d.growth - len(d.rest) - start + 1}
	return v
}

// next reads an object or a class descriptor.
func (d *decoder) next() any {
	if d.depth++; d.depth > maxDepth {
		d.fail("it nests more than %d deep", maxDepth)
	}
	defer func() { d.depth-- }()

	switch tag := d.uint(1); tag {
	case tagNull:
		return nil
	case tagReference:
		return d.reference()
	case tagString:
		return d.remember(func() any { return d.text(2) })
	case tagLongString:
		return d.remember(func() any { return d.text(8) })
	case tagClass:
		return d.descriptor()
	case tagObject, tagArray, tagEnum:
		c, ok := d.next().(*class)
		if !ok {
			d.fail("an object has no class")
			return nil
		}
		return d.remember(func() any { return d.content(tag, c) })
	default:
		d.fail("unexpected byte %#x at offset %d", tag, d.length-len(d.rest)-1)
		return nil
	}
}

func (d *decoder) object() any {
	v := d.next()
	if _, ok := v.(*class); ok {
		d.fail("a class stands where an object belongs")
		return nil
	}
	return v
}

func (d *decoder) reference() any {
	index := d.uint(4) - firstHandle
	if index >= uint64(len(d.handles)) {
		d.fail("it refers to an object that it does not hold")
		return nil
	}
	h := d.handles[index]
	if h.size == 0 {
		d.fail("an object contains itself")
	}
	if _, isClass := h.value.(*class); !isClass {
		d.grow(h.size)
	}
	return h.value
}

func (d *decoder) grow(n int) {
	if d.growth += n; d.growth > maxGrowth {
		d.fail("its repeated references expand to more than %d MiB", maxGrowth>>20)
	}
}

func (d *decoder) descriptor() any {
	c := &class{name: d.text(2), version: d.uint(8)}
	return d.remember(func() any {
		c.flags = byte(d.uint(1))
		for n := d.uint(2); n > 0 && d.err == nil; n-- {
			f := field{code: byte(d.uint(1)), name: d.text(2)}
			if f.code == 'L' || f.code == '[' {
				d.next()
			}
			c.fields = append(c.fields, f)
		}
		d.ownData(new(instance))
		c.super, _ = d.next().(*class)
		return c
	})
}

func (d *decoder) content(tag uint64, c *class) any {
	switch tag {
	case tagEnum:
		return d.object()
	case tagArray:
		return d.array(c)
	}
	var lineage []*class
	for ancestor := c; ancestor != nil; ancestor = ancestor.super {
		lineage = append(lineage, ancestor)
	}
	d.grow(max(len(lineage)-8, 0)) // a long lineage is work that the stream's length does not pay for
	in := instance{lineage: lineage}
	for _, c := range slices.Backward(lineage) {
		for _, f := range c.fields {
			if d.err != nil {
				return nil
			}
			in.fields = append(in.fields, namedValue{f.name, d.field(f.code)})
		}
		if c.flags&(flagWritesItself|flagExternalizable) != 0 {
			d.ownData(&in)
		}
	}
	return in.plain()
}

// ownData reads what a class wrote after its fields.
func (d *decoder) ownData(in *instance) {
	for len(d.rest) > 0 && d.rest[0] != tagEnd {
		switch d.rest[0] {
		case tagBlock:
			d.take(1)
			in.data = append(in.data, d.take(d.uint(1))...)
		case tagLongBlock:
			d.take(1)
			in.data = append(in.data, d.take(d.uint(4))...)
		default:
			in.objects = append(in.objects, d.object())
		}
	}
	d.take(1)
}

func (d *decoder) array(c *class) any {
	n := d.uint(4)
	if c.name == "[B" {
		return bytes.Clone(d.take(n))
	}
	if len(c.name) < 2 {
		d.fail("an array has no element type")
	}
	items := []any{}
	for ; n > 0 && d.err == nil; n-- {
		items = append(items, d.field(c.name[1]))
	}
	return listOf(items)
}

func (d *decoder) field(code byte) any {
	switch code {
	case 'Z':
		return d.uint(1) != 0
	case 'B':
		return int64(int8(d.uint(1)))
	case 'S':
		return int64(int16(d.uint(2)))
	case 'I':
		return int64(int32(d.uint(4)))
	case 'J':
		return int64(d.uint(8))
	case 'C':
		return string(rune(d.uint(2)))
	case 'F':
		// Through its text, so that 0.1f is 0.1 and not 0.10000000149.
		short := strconv.FormatFloat(float64(math.Float32frombits(uint32(d.uint(4)))), 'g', -1, 32)
		f, _ := strconv.ParseFloat(short, 64)
		return f
	case 'D':
		return math.Float64frombits(d.uint(8))
	default:
		return d.object()
	}
}
