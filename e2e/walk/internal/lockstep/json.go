package lockstep

import (
	"encoding/json"
	"strings"
)

// A record is the unit of comparison: one JSON object as text, with its keys
// sorted and its numbers exactly as the engine wrote them.

// Records marshals as an array of the objects themselves, not of strings.
type Records []string

func (r Records) MarshalJSON() ([]byte, error) {
	return []byte("[" + strings.Join(r, ",") + "]"), nil
}

func (r *Records) UnmarshalJSON(data []byte) error {
	var objects []json.RawMessage
	if err := json.Unmarshal(data, &objects); err != nil {
		return err
	}
	*r = make(Records, len(objects))
	for i, object := range objects {
		(*r)[i] = string(object)
	}
	return nil
}

// Fields decodes a record.
func Fields(record string) map[string]any {
	var fields map[string]any
	_ = decode(record, &fields) // encode wrote it
	return fields
}

func decode(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Body encodes a request's body.
func Body(value any) json.RawMessage { return json.RawMessage(encode(value)) }

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only JSON's own types are ever passed
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// byField orders objects by a field, and other values by themselves.
func byField(field string) func(a, b any) int {
	key := func(value any) string {
		if fields, ok := value.(map[string]any); ok {
			value = fields[field]
		}
		return encode(value)
	}
	return func(a, b any) int { return strings.Compare(key(a), key(b)) }
}
