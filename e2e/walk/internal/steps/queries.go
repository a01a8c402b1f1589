package steps

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/models"
)

// These keep the process that moves a real engine's clock out of the lists.
const (
	source          = lockstep.Source
	resourcePattern = models.ResourcePrefix + "%"
)

// query filters, sorts, pages or counts a list, by GET or by POST.
func (c *chooser) query() *step {
	r := pick(c, resources...)
	s := request("query "+r.path, http.MethodGet, r.path, nil)
	s.Params = map[string]string{}
	posts := r.posts && c.chance(40)

	criteria := object{}
	for range pick(c, 0, 1, 1, 1, 2) {
		name, from, _ := strings.Cut(pick(c, strings.Fields(r.filters)...), "=")
		if value := c.filterValue(name, from, posts); value != nil {
			criteria[name] = value
		}
	}
	switch {
	case c.chance(20):
		s.Path += "/count"
	case c.chance(50):
		c.sort(s, r, criteria, posts)
		fallthrough
	default:
		if s.Paged = c.chance(20); s.Paged {
			s.Params["firstResult"], s.Params["maxResults"] = strconv.Itoa(c.IntN(3)), strconv.Itoa(c.IntN(4))
		}
	}

	maps.Copy(s.Params, r.always)
	if posts {
		s.Method, s.Body = http.MethodPost, lockstep.Body(criteria)
		return s
	}
	for name, value := range criteria {
		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		s.Params[name] = fmt.Sprint(value)
	}
	return s
}

func (c *chooser) sort(s *step, r resource, criteria object, posts bool) {
	by, field, _ := strings.Cut(pick(c, strings.Fields(r.sorts)...), "=")
	order := object{"sortBy": by, "sortOrder": pick(c, "asc", "desc")}
	if c.chance(4) {
		pick(c, func() { delete(order, "sortOrder") }, func() { order["sortBy"] = "whim" }, func() { order["sortOrder"] = "up" })()
	}
	if field != "-" {
		s.SortedBy = []string{field}
	}
	if posts {
		criteria["sorting"] = []object{order}
	} else {
		maps.Copy(criteria, order)
	}
}

// filterValue returns nil if the episode has seen nothing to filter by.
func (c *chooser) filterValue(name, from string, posts bool) any {
	switch from {
	case "flag":
		return c.chance(90)
	case "date":
		return c.someDate()
	case "number":
		return pick(c, 0, 1, 7, 50)
	case "variables":
		return c.variableFilter(posts)
	}
	first, second := c.draw(from), c.draw(from)
	switch {
	case first == "" || second == "":
		return nil
	case strings.HasSuffix(name, "In") || strings.HasSuffix(name, "Ids"):
		return []string{first, second}
	case strings.HasSuffix(name, "Like"):
		letters := []rune(first)
		if strings.Contains(first, "«") {
			return nil
		}
		return pick(c, string(letters[:len(letters)/2])+"%", "_"+string(letters[1:]), "%"+strings.ToUpper(string(letters[1:])))
	default:
		return first
	}
}

func (c *chooser) draw(from string) string {
	if choices, ok := strings.CutPrefix(from, "'"); ok {
		return pick(c, strings.Split(choices, "|")...)
	}
	view, field, _ := strings.Cut(from, ".")
	if value := c.anyOf(view)[field]; value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

func (c *chooser) variableFilter(posts bool) any {
	name, value := c.someVariable()
	operator := pick(c, "eq", "eq", "eq", "neq", "gt", "gteq", "lt", "lteq", "like")
	if posts {
		return []object{{"name": name, "operator": operator, "value": value}}
	}
	return fmt.Sprintf("%s_%s_%v", name, operator, value)
}

// singles are the things that can be read by id: a path, and the view that has the id.
var singles = [][2]string{
	{"/external-task/%s", externalTasks}, {"/external-task/%s/errorDetails", externalTasks},
	{"/process-instance/%s", instances}, {"/process-instance/%s/activity-instances", instances},
	{"/task/%s", userTasks}, {"/job/%s", jobs}, {"/incident/%s", incidents}, {"/deployment/%s", deployments},
	{"/history/process-instance/%s", instances}, {"/history/activity-instance/%s", activities},
	{"/history/variable-instance/%s", variables},
}

func (c *chooser) get() *step {
	switch roll := c.IntN(100); {
	case roll < 40:
		return c.getVariables()
	case roll < 44:
		s := request("get topic names", http.MethodGet, "/external-task/topic-names", nil)
		s.Params = map[string]string{pick(c, "withLockedTasks", "withUnlockedTasks", "withRetriesLeft"): pick(c, "true", "false")}
		return s
	case roll < 50:
		if definition := c.anyOf(definitions); definition != nil {
			return request("get definition", http.MethodGet, c.definitionPath(definition)+pick(c, "", "", "/xml"), nil)
		}
	case roll < 51:
		path := pick(c, "/version", "/engine", "/engine/default/external-task/count", "/nowhere")
		return request("get "+path, http.MethodGet, path, nil)
	default:
		single := pick(c, singles...)
		if record := c.anyOf(single[1]); record != nil {
			return request("get "+fmt.Sprintf(single[0], "{id}"), http.MethodGet, fmt.Sprintf(single[0], text(record, "id")), nil)
		}
	}
	return nil
}
