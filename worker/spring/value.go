package spring

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// A value reads a property as one type or another. Its errors quote nothing, as
// a slip of the indentation can put a password under any key.
type value struct {
	property
	context properties // for placeholders
}

// isBlank reports whether there is no value, as ${NAME:} may leave it.
func (v value) isBlank() bool {
	text, err := v.text()
	return err == nil && text == ""
}

func (v value) expanded() (string, error) {
	text := strings.Join(v.values, ",")
	if v.literal {
		return text, nil
	}
	return v.context.expand(text)
}

func (v value) text() (string, error) {
	if v.tag == "!!seq" {
		return "", errors.New("expected one value, not a list")
	}
	return v.expanded()
}

// list reads a YAML list, or items between commas.
func (v value) list() ([]string, error) {
	text, err := v.expanded()
	return splitList(text), err
}

func (v value) flag() (bool, error) {
	text, err := v.text()
	switch text = strings.ToLower(strings.TrimSpace(text)); {
	case err != nil:
		return false, err
	case text == "true", text == "yes", text == "on", text == "1":
		return true, nil
	case text == "false", text == "no", text == "off", text == "0":
		return false, nil
	}
	return false, errors.New("expected true or false")
}

func (v value) positive() (int, error) {
	text, err := v.text()
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(strings.TrimSpace(strings.ReplaceAll(text, "_", "")))
	if err != nil || n < 1 || n > math.MaxInt32 {
		return 0, errors.New("expected a whole number from 1 to 2147483647, with no unit")
	}
	return n, nil
}

func (v value) millis() (time.Duration, error) {
	if text, _ := v.text(); strings.TrimSpace(text) == "0" { // an error comes again below
		return 0, nil
	}
	n, err := v.positive()
	return time.Duration(n) * time.Millisecond, err
}

// typed keeps the YAML type, as the engine matches a variable's type too.
func (v value) typed() (any, error) {
	text, err := v.text()
	switch v.tag {
	case "!!null":
		return nil, nil
	case "!!bool":
		return v.flag()
	case "!!int":
		if n, err := strconv.ParseInt(text, 0, 64); err == nil {
			return n, nil
		}
	case "!!float":
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return f, nil
		}
	}
	return text, err
}
