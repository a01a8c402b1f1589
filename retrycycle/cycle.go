package retrycycle

import "time"

// A Cycle is a [Policy] in the notation of the RETRY_CONFIG extension property:
//
//	R3/PT5M          three retries after the first run, five minutes apart
//	PT10M            one retry, after ten minutes
//	PT5M,PT30M,PT1H  one retry for each wait
//	R0/PT1M          an incident at once
//
// It works as a flag and as a text value in JSON or YAML. The zero Cycle is
// the default, R3/PT5M.
type Cycle struct {
	text    string
	retries int
	waits   []time.Duration // the last one repeats
}

var defaultCycle = Cycle{text: "R3/PT5M", retries: 3, waits: []time.Duration{5 * time.Minute}}

func (c Cycle) orDefault() Cycle {
	if c.text == "" {
		return defaultCycle
	}
	return c
}

// Next implements [Policy].
func (c Cycle) Next(retries *int) (remaining int, wait time.Duration) {
	c = c.orDefault()
	return countDown(c.retries, retries, func(nth int) time.Duration {
		return c.waits[min(nth, len(c.waits)-1)]
	})
}

// String returns the cycle in upper case and without spaces.
func (c Cycle) String() string { return c.orDefault().text }

// Set implements [flag.Value].
func (c *Cycle) Set(text string) error {
	parsed, err := Parse(text)
	if err == nil {
		*c = parsed
	}
	return err
}

// MarshalText implements [encoding.TextMarshaler].
func (c Cycle) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Cycle) UnmarshalText(text []byte) error { return c.Set(string(text)) }
