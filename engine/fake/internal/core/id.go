package core

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"
	"time"
)

// An ID identifies an entity. IDs grow with creation, and zero means none.
type ID uint64

// On the wire an id has the shape of Camunda's UUIDs, and sorts as it does here.
const (
	idPrefix = "00000000-0000-4000-8000-"
	idDigits = 12
)

// Append appends the id as clients see it.
func (id ID) Append(dst []byte) []byte {
	var number [8]byte
	binary.BigEndian.PutUint64(number[:], uint64(id))
	return hex.AppendEncode(append(dst, idPrefix...), number[len(number)-idDigits/2:])
}

func (id ID) String() string {
	return string(id.Append(make([]byte, 0, len(idPrefix)+idDigits)))
}

// ParseID is the inverse of [ID.String]. Any other text gives zero.
func ParseID(text string) ID {
	digits, ok := strings.CutPrefix(text, idPrefix)
	if !ok || len(digits) != idDigits {
		return 0
	}
	var id ID
	for _, digit := range []byte(digits) {
		switch {
		case '0' <= digit && digit <= '9':
			id = id<<4 | ID(digit-'0')
		case 'a' <= digit && digit <= 'f':
			id = id<<4 | ID(digit-'a'+10)
		default:
			return 0
		}
	}
	return id
}

// qualified puts a prefix before an id, unless the result would overflow Camunda's id column.
func qualified(prefix string, id ID) string {
	const column = 64
	if len(prefix)+1+len(idPrefix)+idDigits > column {
		return id.String()
	}
	return prefix + ":" + id.String()
}

// A Time is milliseconds since the Unix epoch. Sums overflow as Java's do.
type Time int64

// NoTime is a null time.
const NoTime Time = math.MinInt64

// TimeOf cuts t to milliseconds.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// Std returns t in UTC.
func (t Time) Std() time.Time { return time.UnixMilli(int64(t)).UTC() }
