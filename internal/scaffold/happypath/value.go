package happypath

import "github.com/taskrig/taskrig/engine"

// A Document is a value to send as Json.
type Document struct{ Content any }

// value builds a variable from the chosen value of each of its guesses. Fields win over the whole.
func (all guesses) value(variable string, choice []int) any {
	var whole any = example
	object, json := map[string]any{}, false
	for i, g := range all {
		if g.variable != variable {
			continue
		}
		if json = json || g.json; len(g.fields) == 0 {
			whole = g.values[choice[i]]
		} else {
			setField(object, g.fields, g.values[choice[i]])
		}
	}
	if len(object) > 0 {
		whole = object
	}
	if json {
		return Document{whole}
	}
	return whole
}

func setField(object map[string]any, fields []string, value any) {
	inner, isObject := object[fields[0]].(map[string]any)
	switch {
	case len(fields) == 1 && !isObject:
		object[fields[0]] = value
	case len(fields) > 1:
		if !isObject {
			inner = map[string]any{}
			object[fields[0]] = inner
		}
		setField(inner, fields[1:], value)
	}
}

// sendable turns documents into what the client sends as Json.
func sendable(vars engine.Vars) engine.Vars {
	sent := engine.Vars{}
	for name, value := range vars {
		if document, ok := value.(Document); ok {
			value = engine.JSON(document.Content)
		}
		sent[name] = value
	}
	return sent
}
