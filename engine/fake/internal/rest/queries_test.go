package rest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
)

// resource is what the test needs of a table, whatever its rows are.
type resource struct {
	path     string
	post     bool
	filters  filters
	sortKeys map[string]string
	// cells holds each column's JSON, by the row's id, with names for ids.
	cells map[string]map[string]string
}

func resourceOf[T comparable](t *table[T], path string, post bool, engine *core.Engine, s *session) resource {
	r := resource{path, post, maps.Clone(t.filters), t.sortKeys, map[string]map[string]string{}}
	for _, join := range t.joins {
		maps.Copy(r.filters, join.filters)
	}
	delete(r.filters, notDeleted)
	rows, _ := t.candidates(engine, nil)
	for _, column := range slices.Concat(t.columns, t.hidden) {
		r.cells[column.name] = map[string]string{}
		for row := range rows {
			id := strings.Trim(s.named(string(t.column("id")(row).appendTo(nil))), `"`)
			r.cells[column.name][id] = s.named(string(column.read(row).appendTo(nil)))
		}
	}
	return r
}

// generated is a query, and what of its answer is compared.
type generated struct {
	line      string
	summarize func(exchange) exchange
}

func queriesFor(engine *core.Engine, s *session) (queries []generated) {
	resources := []resource{
		resourceOf(&deployments, "/deployment", false, engine, s),
		resourceOf(&definitions, "/process-definition", false, engine, s),
		resourceOf(&instances, "/process-instance", true, engine, s),
		resourceOf(&executions, "/execution", true, engine, s),
		resourceOf(&variableInstances, "/variable-instance", true, engine, s),
		resourceOf(&externalTasks, "/external-task", true, engine, s),
		resourceOf(&userTasks, "/task", true, engine, s),
		resourceOf(&jobs, "/job", true, engine, s),
		resourceOf(&incidents, "/incident", false, engine, s),
		resourceOf(&subscriptions, "/event-subscription", false, engine, s),
		resourceOf(&historicInstances, "/history/process-instance", true, engine, s),
		resourceOf(&historicActivities, "/history/activity-instance", true, engine, s),
		resourceOf(&historicVariables, "/history/variable-instance", true, engine, s),
		resourceOf(&historicIncidents, "/history/incident", false, engine, s),
		resourceOf(&taskLog, "/history/external-task-log", true, engine, s),
	}
	for _, r := range resources {
		queries = append(queries, generated{"GET " + r.path, func(e exchange) exchange { return e }})
		for _, name := range slices.Sorted(maps.Keys(r.filters)) {
			for _, argument := range r.arguments(name) {
				queries = append(queries, generated{"GET " + r.path + "?" + name + "=" + inURL(argument), r.only("")})
				if r.post {
					queries = append(queries, generated{fmt.Sprintf("POST %s {%q:%s}", r.path, name, argument), r.only("")})
				}
			}
		}
		for _, key := range slices.Sorted(maps.Keys(r.sortKeys)) {
			if column := r.sortKeys[key]; column != unsupportedKey {
				queries = append(queries, generated{"GET " + r.path + "?sortOrder=desc&sortBy=" + key, r.only(column)})
			}
		}
	}
	return queries
}

// only reduces a list to its ids, or to a sorted column: SQL leaves the order of ties open.
func (r resource) only(column string) func(exchange) exchange {
	return func(e exchange) exchange {
		rows, isList := e.Body.([]any)
		if !isList {
			return e
		}
		var kept []string
		for _, row := range slices.DeleteFunc(rows, isOfClock) {
			kept = append(kept, row.(map[string]any)["id"].(string))
			if last := &kept[len(kept)-1]; column != "" {
				*last = r.cells[column][*last]
			}
		}
		if column == "" || slices.ContainsFunc(kept, isGenerated) {
			slices.Sort(kept) // ids sort by their digits, which differ
		}
		e.Body = strings.Join(kept, " ")
		return e
	}
}

func isGenerated(cell string) bool { return strings.Contains(cell, "«") }

// otherArguments are for the filters that have no column in their own table.
var otherArguments = map[string][]string{
	"incidentId":                   {`"«history/incident:A:order:Charge»"`, `"«history/incident:C:order:Ship»"`},
	"incidentIdIn":                 {`"«history/incident:B:order:Charge»"`},
	"incidentType":                 {`"failedJob"`, `"failedExternalTask"`},
	"incidentMessage":              {`"declined"`},
	"incidentMessageLike":          {`"%e%"`},
	"incidentStatus":               {`"open"`, `"resolved"`, `"other"`},
	"activityIdIn":                 {`"Charge"`, `"Book"`, `"Ship"`, `"Fork"`},
	"executedActivityIdIn":         {`"Pack"`},
	"activeActivityIdIn":           {`"Pack"`},
	"executedActivityAfter":        {`"2030-01-01T00:00:15.000+0000"`},
	"executedActivityBefore":       {`"2030-01-01T00:00:03.000+0000"`},
	"subProcessInstance":           {`"«process-instance:A:shipping»"`},
	"subProcessInstanceId":         {`"«process-instance:E:shipping»"`},
	"messageEventSubscriptionName": {`"paid"`},
	"signalEventSubscriptionName":  {`"closed"`},
	"variableName":                 {`"s"`, `"S"`},
	"variableNameLike":             {`"%n%"`},
	"candidateUser":                {`"ada"`},
	"candidateGroup":               {`"sales"`},
	"candidateGroups":              {`"g1"`},
	"candidateGroupLike":           {`"g_"`},
	"involvedUser":                 {`"ada"`, `"bob"`},
}

var variableConditions = []string{
	`"n" eq 2`, `"n" eq "2"`, `"n" gt 1`, `"n" gt 1.5`, `"n" lteq 2.0`, `"n" neq 1`, `"x" gteq 2`, `"inner" eq 1`, `"note" eq "mine"`,
	`"s" like "a%"`, `"s" notLike "a%"`, `"s" lt "a"`, `"s" neq "Abc"`, `"s" like true`, `"none" eq null`, `"none" eq ""`, `"yes" eq true`,
	`"d" gteq "2030-01-01T00:00:00.000+0000"`, `"n" gt true`, `"n" lt null`, `"n" is 1`, `"list" eq [1]`, `null eq 1`,
}

// arguments returns JSON values to try a filter with.
func (r resource) arguments(name string) (arguments []string) {
	f := r.filters[name]
	switch f.takes {
	case flagArgument, presenceArgument:
		return []string{"true", "false"}
	case variablesArgument:
		for _, condition := range variableConditions {
			words := strings.Fields(condition)
			arguments = append(arguments, fmt.Sprintf(`[{"name":%s,"operator":%q,"value":%s}]`, words[0], words[1], words[2]))
		}
		return arguments
	case conditionsArgument:
		return []string{
			`[{"operator":"gt","value":"2030-01-01T00:00:03.000+0000"}]`, `[{"operator":"lt","value":"2030-01-01T00:00:03.000+0000"}]`,
			`[{"operator":"lt","value":"2030-01-01T02:00:03.000+0000"}]`, `[{"operator":"eq","value":"2030-01-01T00:00:03.000+0000"}]`,
			`[{"operator":"gt","value":"x"}]`,
		}
	}
	if _, own := r.cells[f.column]; own && !r.isForeign(name) {
		values := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(r.cells[f.column]))), func(v string) bool { return v == "null" })
		if name == "followUpBeforeOrNotExistent" {
			values = values[:1]
		}
		if len(values) > 0 {
			arguments = slices.Compact([]string{values[0], values[len(values)/2]})
		}
	} else {
		arguments = slices.Clone(otherArguments[name])
	}
	switch f.takes {
	case textArgument, valueArgument:
		if strings.Contains(name, "Like") && len(arguments) > 0 && len(arguments[0]) > 4 {
			arguments = append(arguments, `"_`+arguments[0][2:len(arguments[0])-2]+`%"`, strings.ToUpper(arguments[0]))
		}
		return append(arguments, `""`)
	case listArgument, arrayArgument:
		for i, argument := range arguments {
			arguments[i] = `[` + argument + `,"x"]`
		}
		return append(arguments, `[]`)
	}
	return arguments
}

// isForeign reports whether a filter's arguments come from otherArguments although the table has a column of its name.
func (r resource) isForeign(name string) bool {
	return strings.HasPrefix(name, "incidentId") && !strings.HasSuffix(r.path, "incident") || name == "variableName" || name == "variableNameLike"
}

// inURL writes a JSON argument as a URL has it.
func inURL(argument string) string {
	var v any
	_ = json.Unmarshal([]byte(argument), &v) // made above
	var words []string
	items, isList := v.([]any)
	if !isList {
		items = []any{v}
	}
	for _, item := range items {
		if condition, ok := item.(map[string]any); ok {
			item = strings.TrimPrefix(fmt.Sprint(condition["name"], "_", condition["operator"], "_", condition["value"]), "<nil>_")
		}
		words = append(words, fmt.Sprint(item))
	}
	return strings.NewReplacer("%", "%25", "+", "%2B", " ", "%20", "<", "%3C", ">", "%3E", "{", "%7B", "}", "%7D", "[", "%5B", "]", "%5D").
		Replace(strings.Join(words, ","))
}
