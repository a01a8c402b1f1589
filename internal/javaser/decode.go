// Package javaser reads and writes Java's serialization format.
package javaser

import "errors"

// Decode returns the Go form of a serialized Java object.
func Decode(stream []byte) (any, error) { return nil, errors.New("javaser: not written yet") }
