package rest

import (
	"cmp"
	"strconv"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

// cell is one field of one row, for filtering, sorting and writing. The zero cell is null.
type cell struct {
	kind   cellKind
	number int64
	text   string
}

type cellKind uint8

const (
	nullCell cellKind = iota
	textCell
	idCell
	numberCell
	dateCell
	boolCell
	jsonCell // text is written as it is
)

func text(s string) cell { return cell{kind: textCell, text: s} }

func textOrNull(s *string) cell {
	if s == nil {
		return cell{}
	}
	return text(*s)
}

// nonEmpty is for texts, such as tenants, that are null when empty.
func nonEmpty(s string) cell {
	if s == "" {
		return cell{}
	}
	return text(s)
}

func id(i core.ID) cell {
	if i == 0 {
		return cell{}
	}
	return cell{kind: idCell, number: int64(i)}
}

func number[N ~int | ~int64](n N) cell { return cell{kind: numberCell, number: int64(n)} }

func numberOrNull(n *int) cell {
	if n == nil {
		return cell{}
	}
	return number(*n)
}

func date(t core.Time) cell {
	if t == core.NoTime {
		return cell{}
	}
	return cell{kind: dateCell, number: int64(t)}
}

func duration(start, end core.Time) cell {
	if end == core.NoTime {
		return cell{}
	}
	return number(end - start)
}

func boolean(b bool) cell {
	if b {
		return cell{kind: boolCell, number: 1}
	}
	return cell{kind: boolCell}
}

func activityID(a *core.Activity) cell {
	if a == nil {
		return cell{}
	}
	return text(a.ID)
}

func instanceID(i *core.Instance) cell {
	if i == nil {
		return cell{}
	}
	return id(i.ID)
}

func executionID(e *core.Execution) cell {
	if e == nil {
		return cell{}
	}
	return id(e.ID)
}

func (c cell) isNull() bool { return c.kind == nullCell }

// onlyIf returns c, or null if the condition is false.
func (c cell) onlyIf(condition bool) cell {
	if !condition {
		return cell{}
	}
	return c
}

// compare orders c and another cell of its column. Null is lowest, as in H2.
func (c cell) compare(other cell) int {
	switch {
	case c.isNull() || other.isNull():
		return cmp.Compare(c.kind, other.kind)
	case c.kind == textCell:
		return cmp.Compare(c.text, other.text)
	}
	return cmp.Compare(c.number, other.number)
}

func (c cell) appendTo(dst []byte) []byte {
	switch c.kind {
	case textCell:
		return jackson.AppendString(dst, c.text)
	case idCell:
		return append(core.ID(c.number).Append(append(dst, '"')), '"')
	case numberCell:
		return strconv.AppendInt(dst, c.number, 10)
	case dateCell:
		return jackson.AppendDate(dst, core.Time(c.number).Std())
	case boolCell:
		return strconv.AppendBool(dst, c.number != 0)
	case jsonCell:
		return append(dst, c.text...)
	}
	return append(dst, "null"...)
}

// column reads one field of a row.
type column[T any] struct {
	name string
	read func(T) cell
}

// columns are the fields of a JSON object, in order.
type columns[T any] []column[T]

// null is a column for what the fake does not have, such as CMMN cases.
func null[T any](T) cell { return cell{} }

// appendMembers appends a row's fields without the braces around them.
func (cs columns[T]) appendMembers(dst []byte, row T) []byte {
	for i, column := range cs {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(append(dst, '"'), column.name...), '"', ':')
		dst = column.read(row).appendTo(dst)
	}
	return dst
}

func (cs columns[T]) appendObject(dst []byte, row T) []byte {
	return append(cs.appendMembers(append(dst, '{'), row), '}')
}

func appendArray[T any](dst []byte, rows []T, appendRow func([]byte, T) []byte) []byte {
	dst = append(dst, '[')
	for _, row := range rows {
		dst = appendRow(separate(dst), row)
	}
	return append(dst, ']')
}

// separate appends a comma, unless an array or object has just been opened.
func separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

// appendName appends the name of an object's next member.
func appendName(dst []byte, name string) []byte {
	return append(jackson.AppendString(separate(dst), name), ':')
}
