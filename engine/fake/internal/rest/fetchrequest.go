package rest

import (
	"bytes"
	"slices"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/value"
)

// maxPoll is Camunda's limit on asyncResponseTimeout, in milliseconds.
const maxPoll = 1_800_000

// fetchRequest is the body of a fetchAndLock. It does not change once it is read.
type fetchRequest struct {
	core.Fetch
	views   []taskView // one for each of the Topics
	isPoll  bool
	timeout core.Time
}

var fetchRequests = cache[*fetchRequest]{limit: 256 << 10}

func readFetch(c *Call) error {
	if c.header("Content-Type") != "" {
		if request, ok := fetchRequests.get("", c.content.Bytes()); ok {
			c.fetch = request
			return nil
		}
	}
	if err := c.parseContent(); err != nil {
		return err
	}
	c.fetch = new(fetchRequest)
	err := c.fetch.read(c.body)
	if c.badInput() != nil {
		return c.badInput()
	}
	if err == nil {
		fetchRequests.put("", bytes.Clone(c.content.Bytes()), c.fetch)
	}
	return err
}

func (f *fetchRequest) read(body jackson.Node) error {
	maxTasks, _ := body.Get("maxTasks").Int(32)
	timeout, isPoll := body.Get("asyncResponseTimeout").Int(64)
	f.Fetch = core.Fetch{WorkerID: optionalText(body.Get("workerId")), MaxTasks: int(maxTasks), ByPriority: body.Get("usePriority").Bool()}
	f.isPoll, f.timeout = isPoll, core.Time(max(timeout, 0))
	body.Get("includeExtensionProperties").Bool() // Camunda reads it here to no effect
	fault := f.sortBy(sortingsFromJSON(body.Get("sorting")))
	for node := range body.Get("topics").Items() {
		if err := f.addTopic(node); fault == nil {
			fault = err
		}
	}
	if timeout > maxPoll {
		return invalid(badRequest, "The asynchronous response timeout cannot be set to a value greater than %d milliseconds", maxPoll)
	}
	return fault
}

func (f *fetchRequest) sortBy(sortings []sorting) error {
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

func (f *fetchRequest) addTopic(node jackson.Node) error {
	if node.IsNull() {
		return nullPointer(dtoPackage+"externaltask.FetchExternalTasksDto$FetchExternalTaskTopicDto.getTopicName()", `"topic"`)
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
	if view.deserialize {
		topic.Read = view.check
	}
	var err error
	if filtered {
		topic.Match, err = topicFilter(node)
	}
	// Camunda checks the worker and the count first, which the engine does for a topic with a name.
	if !named && f.WorkerID != nil && f.MaxTasks >= 0 {
		err = engineError(core.NullValue, "topicName is null")
	}
	f.Topics, f.views = append(f.Topics, topic), append(f.views, view)
	return err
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
func topicFilter(node jackson.Node) (func(externalTask) bool, error) {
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
	predicates, err := externalTasks.columnPredicates(topicFilters, args, core.NoTime)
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
