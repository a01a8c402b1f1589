package steps

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

type raw = json.RawMessage

// samples are variables of every type, in the forms that clients send.
var samples = []raw{
	raw(`{"value":null}`), raw(`{"value":"text"}`), raw(`{"value":""}`), raw(`{"value":true}`), raw(`{"value":7}`),
	raw(`{"value":5000000000}`), raw(`{"value":2.5}`), raw(`{"value":1e7}`), raw(`{"value":"Grüße 😀"}`),
	raw(`{"value":[1,"a",null,2.5]}`), raw(`{"value":{"k":{"n":1},"l":[true]}}`), raw(`{"value":[]}`), raw(`{}`),
	raw(`{"type":"Null","value":null}`), raw(`{"type":"String","value":null}`), raw(`{"type":"Integer","value":null}`),
	raw(`{"type":"string","value":42}`), raw(`{"type":"Boolean","value":"true"}`), raw(`{"type":"Boolean","value":false}`),
	raw(`{"type":"Short","value":-3}`), raw(`{"type":"Integer","value":"42"}`), raw(`{"type":"Long","value":7}`),
	raw(`{"type":"Long","value":9223372036854775807}`), raw(`{"type":"Double","value":1}`), raw(`{"type":"Double","value":1.0E-5}`),
	raw(`{"type":"Date","value":"2031-05-06T07:08:09.010+0200"}`), raw(`{"type":"Date","value":null}`),
	raw(`{"type":"Bytes","value":"AAEC/w=="}`), raw(`{"type":"Bytes","value":null}`),
	raw(`{"type":"File","value":"aGVsbG8=","valueInfo":{"filename":"a.txt","mimeType":"text/plain","encoding":"UTF-8"}}`),
	raw(`{"type":"File","value":"AAEC/w==","valueInfo":{"filename":"a.bin"}}`),
	raw(`{"type":"Json","value":"{\"k\": [1, 2.0], \"s\": \"x\"}"}`), raw(`{"type":"Json","value":"[1]"}`), raw(`{"type":"Json","value":null}`),
	raw(`{"type":"Xml","value":"<a b=\"c\"/>"}`),
	raw(`{"type":"Object","value":"[\"a\",1]","valueInfo":{"objectTypeName":"java.util.ArrayList","serializationDataFormat":"application/json"}}`),
	raw(`{"type":"Object","value":"{\"k\":1}","valueInfo":{"objectTypeName":"java.util.LinkedHashMap","serializationDataFormat":"application/json"}}`),
	raw(`{"type":"Object","value":"{\"k\":1}","valueInfo":{"objectTypeName":"org.example.Order","serializationDataFormat":"application/json"}}`),
	raw(`{"type":"Object","value":null,"valueInfo":{"serializationDataFormat":"application/json"}}`),
	raw(`{"type":"String","value":"brief","valueInfo":{"transient":true}}`),
}

// faulty are variables that the engine refuses, at once or when it stores them.
var faulty = []raw{
	raw(`{"type":"Nonsense","value":1}`), raw(`{"type":"Integer","value":"x"}`), raw(`{"type":"Integer","value":1.0}`),
	raw(`{"type":"Short","value":70000}`), raw(`{"type":"Boolean","value":1}`), raw(`{"type":"Date","value":"2031-05-06T07:08:09Z"}`),
	raw(`{"type":"Json","value":{"k":1}}`), raw(`{"type":"File","value":"aGk="}`),
	raw(`{"type":"Object","value":"[]","valueInfo":{"serializationDataFormat":"application/json"}}`),
	raw(`{"type":"Object","value":"rO0ABXQAAWE=","valueInfo":{"objectTypeName":"java.lang.String","serializationDataFormat":"application/x-java-serialized-object"}}`),
	raw(`{"value":"` + strings.Repeat("x", 4001) + `"}`),
}

// variables draws that percentage of the models' variables, and now and then one that they do not expect.
func (c *chooser) variables(percent int) object {
	drawn := object{}
	for _, name := range c.Variables.Names() {
		if c.chance(percent) {
			drawn[name] = c.Variables.Draw(name, c.Rand)
		}
	}
	if c.chance(2 * c.odd) {
		name := c.variableName()
		drawn[name] = c.oddValue(name)
	}
	return drawn
}

// fewVariables draws about one variable, however many the models have.
func (c *chooser) fewVariables() object { return c.variables(1 + 120/(1+len(c.Variables))) }

func (c *chooser) variableName() string {
	name := pick(c, "extra", "x", pick(c, c.Variables.Names()...), text(pick(c, c.views[variables]...), "name"))
	if name == "" || strings.ContainsAny(name, "/_,") { // those have a meaning in paths and query strings
		return "extra"
	}
	return name
}

func (c *chooser) oddValue(name string) any {
	switch {
	case c.chance(15):
		return pick(c, faulty...)
	case slices.Contains([]string{"loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"}, name):
		return object{"value": c.IntN(3)} // the engine casts them
	default:
		return pick(c, samples...)
	}
}

func (c *chooser) putVariable() *step {
	instance, name := pick(c, c.views[instances]...), pick(c, c.Variables.Names()...)
	if instance == nil || name == "" || strings.Contains(name, "/") {
		return nil
	}
	return put("put variable", "/process-instance/"+text(instance, "id")+"/variables/"+name, c.Variables.Draw(name, c.Rand))
}

// variableScope picks the path of some scope's variables. It is "" if there is none.
func (c *chooser) variableScope() (path, kind string) {
	view := pick(c, instances, instances, instances, externalTasks, externalTasks, variables, userTasks)
	record := c.anyOf(view)
	switch {
	case record == nil:
		return "", ""
	case view == instances:
		return "/process-instance/" + text(record, "id") + "/variables", "variable"
	case view == userTasks:
		return "/task/" + text(record, "id") + pick(c, "/variables", "/localVariables"), "task variable"
	default:
		return "/execution/" + text(record, "executionId") + "/localVariables", "local variable"
	}
}

func (c *chooser) editVariables() *step {
	path, kind := c.variableScope()
	if path == "" {
		return nil
	}
	switch name := c.variableName(); c.IntN(5) {
	case 0:
		return request("delete "+kind, http.MethodDelete, path+"/"+name, nil)
	case 1, 2:
		body := object{"modifications": c.fewVariables()}
		c.sometimes(50, body, "deletions", []string{name})
		return post("modify "+kind+"s", path, body)
	default:
		return put("put "+kind, path+"/"+name, c.oddValue(name))
	}
}

func (c *chooser) getVariables() *step {
	path, kind := c.variableScope()
	if path == "" {
		return nil
	}
	s, flag := request("get "+kind+"s", http.MethodGet, path, nil), "deserializeValues"
	switch c.IntN(5) {
	case 0:
		s.Kind, s.Path = "get "+kind+" data", path+"/"+c.variableName()+"/data"
		return s
	case 1, 2:
		s.Kind, s.Path, flag = "get "+kind, path+"/"+c.variableName(), "deserializeValue"
	}
	if c.chance(60) {
		s.Params = map[string]string{flag: "false"}
	}
	return s
}
