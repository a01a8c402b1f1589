// Package javaser reads and writes Java's serialization format, in which
// Camunda hands out the lists and maps that a model makes. It runs no code and
// needs no class: a stream describes itself.
package javaser

import (
	"unicode/utf16"
	"unicode/utf8"
)

// The constants of the Java Object Serialization Specification, chapter 6.
const (
	header = "\xac\xed\x00\x05"

	tagNull       = 0x70
	tagReference  = 0x71
	tagClass      = 0x72
	tagObject     = 0x73
	tagString     = 0x74
	tagArray      = 0x75
	tagBlock      = 0x77
	tagEnd        = 0x78
	tagLongBlock  = 0x7a
	tagLongString = 0x7c
	tagEnum       = 0x7e

	flagWritesItself   = 0x01
	flagSerializable   = 0x02
	flagExternalizable = 0x04

	firstHandle = 0x7e0000
)

// class is a class descriptor.
type class struct {
	name    string
	version uint64
	flags   byte
	fields  []field
	super   *class
}

type field struct {
	code      byte // as in a JVM descriptor: I is int, L an object, [ an array
	name      string
	signature string // of an object or an array
}

// appendModifiedUTF8 appends s in Java's encoding, where NUL takes two bytes
// and a character beyond U+FFFF is two surrogates of three bytes each.
func appendModifiedUTF8(dst []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r == 0:
			dst = append(dst, 0xc0, 0x80)
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			for _, half := range [...]rune{high, low} {
				dst = append(dst, 0xed, 0x80|byte(half>>6)&0x3f, 0x80|byte(half)&0x3f)
			}
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// fromModifiedUTF8 is the reverse. A lone surrogate becomes U+FFFD.
func fromModifiedUTF8(b []byte) (string, bool) {
	if utf8.Valid(b) {
		return string(b), true
	}
	units := make([]uint16, 0, len(b))
	for len(b) > 0 {
		switch {
		case b[0] < 0x80:
			units, b = append(units, uint16(b[0])), b[1:]
		case b[0]&0xe0 == 0xc0 && len(b) >= 2:
			units, b = append(units, uint16(b[0]&0x1f)<<6|uint16(b[1]&0x3f)), b[2:]
		case b[0]&0xf0 == 0xe0 && len(b) >= 3:
			units, b = append(units, uint16(b[0]&0x0f)<<12|uint16(b[1]&0x3f)<<6|uint16(b[2]&0x3f)), b[3:]
		default:
			return "", false
		}
	}
	return string(utf16.Decode(units)), true
}
