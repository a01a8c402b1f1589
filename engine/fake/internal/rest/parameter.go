package rest

import (
	"net/url"
	"slices"
	"strings"
)

// parameter is one name and value of a URL's query.
type parameter struct{ name, value string }

// readQuery keeps the first value of each name, as Camunda does.
func (c *Call) readQuery() error {
	for pair := range strings.SplitSeq(c.request.URL.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(name)
		value, valueErr := url.QueryUnescape(value)
		if nameErr != nil || valueErr != nil {
			return invalid(badRequest, "taskrig: the query parameter %q is not URL-encoded", pair)
		}
		if _, seen := c.parameter(name); name == "" || seen {
			continue
		}
		if !slices.Contains(c.route.parameters, name) && !c.route.hasFilter(name) {
			return c.unsupportedParameter(name)
		}
		c.query = append(c.query, parameter{name, value})
	}
	return nil
}

func (c *Call) unsupportedParameter(name string) error {
	return unsupported("the parameter %q of %s %s", name, c.route.method, c.route.pattern)
}

func (c *Call) parameter(name string) (string, bool) {
	for _, p := range c.query {
		if p.name == name {
			return p.value, true
		}
	}
	return "", false
}

// option reads a boolean parameter as Java does: anything but "true" is false.
func (c *Call) option(name string, whenAbsent bool) bool {
	if value, ok := c.parameter(name); ok {
		return strings.EqualFold(value, "true")
	}
	return whenAbsent
}
