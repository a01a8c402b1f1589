package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/taskrig/taskrig/internal/javaser"
)

// Decode stores the value in what into points at, by the rules of
// [json.Unmarshal]. A Date fits a [time.Time], Bytes a []byte, and Json or an
// Object whatever its content fits. Into an *any, whole numbers are int64;
// an any within another type gets a [json.Number], which loses no digit either.
//
// The engine lists a File without its content: see [Client.VariableData].
// Errors never quote the value.
func (v Value) Decode(into any) error {
	if target, ok := into.(*any); ok && target != nil {
		return v.decodeAny(target)
	}
	if f, special := v.specialDouble(); special {
		target := reflect.Indirect(reflect.ValueOf(into))
		if !target.CanSet() || !target.CanFloat() {
			return v.misfit(into)
		}
		target.SetFloat(f)
		return nil
	}
	document, err := v.document()
	if err != nil {
		return err
	}
	if err := unmarshalExactly(document, into); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return fmt.Errorf("%w: its field %s does not fit %v", v.misfit(into), mismatch.Field, mismatch.Type)
		}
		return v.misfit(into)
	}
	return nil
}

// unmarshalExactly keeps a number whole where it goes into an any. Only a
// Decoder can, and one costs more than all else in reading a scalar.
func unmarshalExactly(document []byte, into any) error {
	if _, open := into.(*untyped); !open && !bytes.ContainsAny(document[:1], "[{ \t\r\n") {
		return json.Unmarshal(document, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func (v Value) misfit(into any) error {
	return fmt.Errorf("cannot decode this %s into %T", v.Type, into)
}

func (v Value) decodeAny(target *any) (err error) {
	switch {
	case v.Type == TypeFile:
		*target, err = decodeAs[File](v)
	case v.isNull():
		*target = nil
	case v.Type == TypeString && v.Raw[0] == '"':
		*target, err = decodeAs[string](v)
	case v.Type == TypeDouble:
		*target, err = decodeAs[float64](v)
	case v.Type == TypeDate:
		*target, err = decodeAs[time.Time](v)
	case v.Type == TypeBytes:
		*target, err = decodeAs[[]byte](v)
	default:
		var content untyped
		content, err = decodeAs[untyped](v)
		*target = withGoNumbers(content)
	}
	return err
}

// untyped is any under another name, which takes Decode's general path.
type untyped any

func decodeAs[T any](v Value) (T, error) {
	var result T
	err := v.Decode(&result)
	return result, err
}

// withGoNumbers turns each json.Number into an int64 if it is one, else a float64.
func withGoNumbers(content any) any {
	switch content := content.(type) {
	case json.Number:
		if n, err := content.Int64(); err == nil {
			return n
		}
		f, _ := content.Float64() // infinite if out of range
		return f
	case []any:
		for i, item := range content {
			content[i] = withGoNumbers(item)
		}
	case map[string]any:
		for key, item := range content {
			content[key] = withGoNumbers(item)
		}
	}
	return content
}

func (v Value) isNull() bool { return len(v.Raw) == 0 || string(v.Raw) == "null" }

// specialDouble reads NaN and the infinities, which arrive as strings.
func (v Value) specialDouble() (float64, bool) {
	if v.Type != TypeDouble || len(v.Raw) < 2 || v.Raw[0] != '"' {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(v.Raw[1:len(v.Raw)-1]), 64)
	return f, err == nil
}

// document returns the value's content as plain JSON.
func (v Value) document() ([]byte, error) {
	switch {
	case v.Type == TypeFile:
		file := File{Name: v.Info.Filename, MimeType: v.Info.MimeType, Encoding: v.Info.Encoding}
		if !v.isNull() && json.Unmarshal(v.Raw, &file.Data) != nil {
			return nil, errors.New("this File is not base64")
		}
		return json.Marshal(file)
	case v.isNull():
		return []byte("null"), nil
	case v.Type == TypeDate:
		var date Time
		if err := date.UnmarshalJSON(v.Raw); err != nil {
			return nil, err
		}
		return date.Time.MarshalJSON()
	case v.Type == TypeDouble:
		// Java writes 7.0 and 1.0E7, which fit an integer although their text does not.
		if f, err := strconv.ParseFloat(string(v.Raw), 64); err == nil && f == math.Trunc(f) {
			return strconv.AppendFloat(nil, f, 'f', -1, 64), nil
		}
	case v.Type == TypeJSON, v.Type == TypeObject:
		return v.serializedDocument()
	}
	return v.Raw, nil
}

func (v Value) serializedDocument() ([]byte, error) {
	switch format := v.Info.SerializationDataFormat; {
	case v.Raw[0] != '"': // the engine has deserialized it
		return v.Raw, nil
	case v.Type == TypeJSON, format == formatJSON:
		var text string
		if json.Unmarshal(v.Raw, &text) != nil || !json.Valid([]byte(text)) {
			return nil, fmt.Errorf("this %s is not valid JSON", v.Type)
		}
		return []byte(text), nil
	case format == formatJava:
		var stream []byte
		if json.Unmarshal(v.Raw, &stream) != nil {
			return nil, errors.New("this Object is not base64")
		}
		content, err := javaser.Decode(stream)
		if err != nil {
			return nil, fmt.Errorf("cannot read this %s: %w", v.Info.ObjectTypeName, err)
		}
		return json.Marshal(content)
	}
	return v.Raw, nil // another format, such as XML, reads as its text
}
