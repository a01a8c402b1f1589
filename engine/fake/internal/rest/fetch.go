package rest

import (
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/value"
)

// maxPoll is Camunda's limit on asyncResponseTimeout, in milliseconds.
const maxPoll = 1_800_000

// fetch is a fetchAndLock request, kept so that it can be tried again.
type fetch struct {
	core.Fetch
	waits    bool
	deadline core.Time
}

// Waits reports whether the call is a long poll that has found nothing yet.
// Its answer stands at "no tasks" until [Call.Retry] finds some.
func (c *Call) Waits() bool { return c.fetch.waits }

// Deadline returns when a waiting call times out.
func (c *Call) Deadline() core.Time { return c.fetch.deadline }

// Topics returns what a waiting call asks for.
func (c *Call) Topics() []core.Topic { return c.fetch.Topics }

// Retry tries a waiting call again.
func (c *Call) Retry(now core.Time) {
	c.now = now
	if err := c.tryFetch(); err != nil {
		c.fail(err)
	}
}

func fetchAndLock(c *Call) error {
	maxTasks, _ := c.body.Get("maxTasks").Int(32)
	timeout, waits := c.body.Get("asyncResponseTimeout").Int(64)
	c.fetch = fetch{
		Fetch: core.Fetch{WorkerID: c.text("workerId"), MaxTasks: int(maxTasks), ByPriority: c.flag("usePriority")},
		waits: waits, deadline: c.now + core.Time(max(timeout, 0)),
	}
	sortings := sortingsFromJSON(c.body.Get("sorting"))
	c.flag("includeExtensionProperties") // Camunda reads it here to no effect
	badTopic := c.readTopics()
	if err := c.badInput(); err != nil {
		return err
	}
	if timeout > maxPoll {
		return invalid(badRequest, "The asynchronous response timeout cannot be set to a value greater than %d milliseconds", maxPoll)
	}
	if err := c.fetch.sortBy(sortings); err != nil {
		return err
	}
	if badTopic != nil {
		return badTopic
	}
	return c.tryFetch()
}

func (f *fetch) sortBy(sortings []sorting) error {
	for _, s := range sortings {
		switch {
		case s.by == nil:
			return nullPointer("Object.equals(Object)", `"o"`)
		case *s.by != "createTime":
			return invalid(badRequest, "Cannot set query sortBy parameter to value %s", *s.by)
		case s.order != nil && directions[*s.order] == 0:
			return invalid(badRequest, "Cannot set query sortOrder parameter to value %s", *s.order)
		}
	}
	if slices.ContainsFunc(sortings, func(s sorting) bool { return s.order == nil }) {
		return errNoDirection
	}
	f.NewestFirst = len(sortings) > 0 && *sortings[0].order == "desc"
	return nil
}

// readTopics reads all the topics, and returns the first fault in them.
func (c *Call) readTopics() (fault error) {
	for node := range c.body.Get("topics").Items() {
		topic, err := c.readTopic(node)
		c.fetch.Topics = append(c.fetch.Topics, topic)
		if fault == nil {
			fault = err
		}
	}
	return fault
}

func (c *Call) readTopic(node jackson.Node) (core.Topic, error) {
	if node.IsNull() {
		return core.Topic{}, nullPointer(dtoPackage+"externaltask.FetchExternalTasksDto$FetchExternalTaskTopicDto.getTopicName()", `"topic"`)
	}
	var view taskView
	var topic core.Topic
	var named, filtered bool
	for name, member := range node.Members() {
		switch name {
		case "topicName":
			topic.Name, named = member.Text(), !member.IsNull()
		case "lockDuration":
			topic.LockDuration, _ = member.Int(64)
		case "variables":
			view.names = member.Texts()
		case "localVariables":
			view.local = member.Bool()
		case "deserializeValues":
			view.deserialize = member.Bool()
		case "includeExtensionProperties":
			view.properties = member.Bool()
		default:
			filtered = filtered || !member.IsNull()
		}
	}
	topic.Read = func(task externalTask) (err error) {
		c.Body, err = view.appendTask(separate(c.Body), task)
		return err
	}
	var err error
	if filtered {
		topic.Match, err = c.topicFilter(node)
	}
	// Camunda checks the worker and the count first, which the engine does for a topic with a name.
	if !named && c.fetch.WorkerID != nil && c.fetch.MaxTasks >= 0 {
		err = engineError(core.NullValue, "topicName is null")
	}
	return topic, err
}

var topicFilters = filters{
	"businessKey":                 is("businessKey"),
	"processDefinitionId":         is("processDefinitionId"),
	"processDefinitionIdIn":       in("processDefinitionId"),
	"processDefinitionKey":        is("processDefinitionKey"),
	"processDefinitionKeyIn":      in("processDefinitionKey"),
	"processDefinitionVersionTag": like("processDefinitionVersionTag"),
	"tenantIdIn":                  in("tenantId"),
	"withoutTenantId":             whenNull("tenantId").unless("tenantIdIn"),
}

// topicFilter returns the test of a topic's filters, or nil if it has none.
func (c *Call) topicFilter(node jackson.Node) (func(externalTask) bool, error) {
	var args arguments
	for name, member := range node.Members() {
		if f, ok := topicFilters[name]; ok {
			arg, _ := f.takes.fromJSON(member) // only values can fail
			args = args.with(name, arg)
		}
	}
	if !node.Get("tenantIdIn").IsNull() { // even an empty one
		args = args.with("withoutTenantId", argument{})
	}
	predicates, err := externalTasks.columnPredicates(topicFilters, args, c.now)
	if err != nil {
		return nil, err
	}
	wanted, err := searchValues(node.Get("processVariables"))
	if len(wanted) > 0 {
		predicates = append(predicates, func(task externalTask) bool {
			return slices.ContainsFunc(wanted, func(w core.Var) bool {
				v, ok := task.Instance.Root.LocalVariable(w.Name)
				return ok && sameValue(v, w.Value, false)
			})
		})
	}
	if len(predicates) == 0 {
		return nil, err
	}
	return func(task externalTask) bool { return all(predicates, task) }, err
}

// searchValues reads an object of bare values to search for.
func searchValues(object jackson.Node) (vars core.Vars, err error) {
	for name, node := range object.Members() {
		var v value.Value
		if v, err = untypedValue(node); err != nil {
			return nil, err
		}
		if err := checkSearchable(v); err != nil {
			return nil, err
		}
		vars = append(vars, core.Var{Name: name, Value: v})
	}
	return vars, nil
}

func (c *Call) tryFetch() error {
	var buffer [16]externalTask
	c.Body = append(c.Body[:0], '[')
	tasks, err := c.engine.FetchAndLock(c.now, c.fetch.Fetch, buffer[:0])
	if err != nil {
		return err
	}
	c.fetch.waits = c.fetch.waits && len(tasks) == 0 && c.now < c.fetch.deadline
	return c.answerJSON(append(c.Body, ']'))
}

// taskView is what a topic asks to see of a locked task.
type taskView struct {
	names                          []string // of variables; nil for all
	local, deserialize, properties bool
}

func (v taskView) appendTask(dst []byte, task externalTask) (_ []byte, err error) {
	dst = externalTasks.columns.appendMembers(append(dst, '{'), task)
	dst = textOrNull(task.ErrorDetails).appendTo(append(dst, `,"errorDetails":`...))
	dst = append(dst, `,"variables":{`...)
	for variable := range task.Execution.AllVariables(v.local) {
		if v.names != nil && !slices.Contains(v.names, variable.Name) {
			continue
		}
		if dst, err = appendVariable(appendName(dst, variable.Name), variable.Name, variable.Value, v.deserialize); err != nil {
			return dst, err
		}
	}
	dst = append(dst, `},"extensionProperties":{`...)
	if v.properties {
		dst = appendProperties(dst, task.ActivityInstance.Activity)
	}
	return append(dst, `}}`...), nil
}

func appendProperties(dst []byte, activity *core.Activity) []byte {
	properties := activity.Model.Properties
next:
	for i, property := range properties {
		for _, later := range properties[i+1:] {
			if later.Name == property.Name {
				continue next
			}
		}
		dst = text(property.Value).onlyIf(!property.NoValue).appendTo(appendName(dst, property.Name))
	}
	return dst
}
