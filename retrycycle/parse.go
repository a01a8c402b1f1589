package retrycycle

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// maxLength is the most text that Parse reads: room for a thousand waits.
const maxLength = 16 << 10

// Parse reads a [Cycle], in any letter case and with any spaces. Waits are
// ISO 8601 durations of whole days, hours, minutes and seconds.
func Parse(text string) (Cycle, error) {
	if len(text) > maxLength {
		return Cycle{}, fmt.Errorf("invalid retry cycle: it is longer than %d bytes; repeat a wait as in R3/PT5M", maxLength)
	}
	cycle, err := parse(strings.ToUpper(strings.Join(strings.Fields(text), "")))
	if err != nil {
		return Cycle{}, fmt.Errorf("invalid retry cycle %q: %w", text, err)
	}
	return cycle, nil
}

// MustParse is [Parse] for text that is known to be valid. It panics on any other.
func MustParse(text string) Cycle {
	cycle, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return cycle
}

func parse(text string) (Cycle, error) {
	switch {
	case text == "":
		return Cycle{}, errors.New("it is empty; write R3/PT5M, PT10M or PT5M,PT30M,PT1H")
	case strings.Contains(text, "${"), strings.Contains(text, "#{"):
		return Cycle{}, errors.New("expressions are not evaluated here; write the cycle itself, such as R3/PT5M")
	case text[0] == 'R':
		return parseRepeat(text)
	}
	cycle := Cycle{text: text}
	for item := range strings.SplitSeq(text, ",") {
		wait, err := parseWait(item)
		if err != nil {
			return Cycle{}, err
		}
		cycle.waits = append(cycle.waits, wait)
	}
	cycle.retries = len(cycle.waits)
	return cycle, nil
}

func parseRepeat(text string) (Cycle, error) {
	count, waitText, hasWait := strings.Cut(text[1:], "/")
	retries, err := strconv.ParseUint(count, 10, 31)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return Cycle{}, fmt.Errorf("too many retries; write at most R%d", math.MaxInt32)
	case err != nil:
		return Cycle{}, errors.New("after R come the number of retries, a slash and the wait; write it as in R3/PT5M")
	case !hasWait && retries == 0:
		return Cycle{text: text, waits: defaultCycle.waits}, nil // only an operator's retries can reach this wait
	case strings.Contains(waitText, ","):
		return Cycle{}, errors.New("a repeat takes one wait; write R3/PT5M, or a list without R such as PT5M,PT30M,PT1H")
	case !hasWait:
		return Cycle{}, fmt.Errorf("the wait is missing; write it as in R%d/PT5M", retries)
	}
	wait, err := parseWait(waitText)
	return Cycle{text: text, retries: int(retries), waits: []time.Duration{wait}}, err
}

// unitLengths is indexed by a unit's place in units.
var unitLengths = [...]time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}

const units = "DHMS"

func parseWait(text string) (time.Duration, error) {
	rest, ok := strings.CutPrefix(text, "P")
	switch {
	case text == "":
		return 0, errors.New("a wait is missing; write waits as in R3/PT5M or PT5M,PT30M")
	case !ok:
		return 0, fmt.Errorf("the wait %s does not start with P; write it as in PT30S, PT5M, PT2H or P1D", text)
	case rest == "" || strings.HasSuffix(rest, "T"):
		return 0, fmt.Errorf("the wait %s lacks a length; write it as in PT5M or P1D", text)
	}
	var total time.Duration
	afterT, nextUnit := false, 0
	for rest != "" {
		if rest[0] == 'T' && !afterT {
			afterT, rest = true, rest[1:]
		}
		tail := strings.TrimLeft(rest, "0123456789")
		digits := rest[:len(rest)-len(tail)]
		if digits == "" || tail == "" {
			return 0, fmt.Errorf("the wait %s needs whole, positive numbers, each with its unit; write it as in PT1H30M", text)
		}
		if err := checkUnit(digits, tail[0], afterT); err != nil {
			return 0, err
		}
		unit := strings.IndexByte(units, tail[0])
		if unit < nextUnit {
			return 0, fmt.Errorf("the wait %s takes the units D, H, M and S, once each and in that order; write it as in P1DT2H3M4S", text)
		}
		count, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || count > int64((math.MaxInt64-total)/unitLengths[unit]) {
			return 0, fmt.Errorf("the wait %s is too long and overflows; write at most P106751D, about 292 years", text)
		}
		total += time.Duration(count) * unitLengths[unit]
		rest, nextUnit = tail[1:], unit+1
	}
	return total, nil
}

// checkUnit explains the mistakes that ISO 8601 invites.
func checkUnit(digits string, unit byte, afterT bool) error {
	switch {
	case unit == '.':
		return errors.New("a wait takes no fractions; write a smaller unit, such as PT90M for PT1.5H")
	case unit == 'Y':
		return errors.New("years have no fixed length; write days, such as P365D")
	case unit == 'W':
		return errors.New("weeks are not read; write days, such as P7D")
	case unit == 'M' && !afterT:
		return fmt.Errorf("P%sM means months, which have no fixed length; write PT%[1]sM for minutes, or days such as P30D", digits)
	case unit == 'D' && afterT:
		return fmt.Errorf("days come before the T; write P%sD", digits)
	case (unit == 'H' || unit == 'S') && !afterT:
		return fmt.Errorf("hours, minutes and seconds come after a T; write PT%s%c", digits, unit)
	}
	return nil
}
