package rest

import (
	"encoding/base64"
	"errors"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
	"github.com/taskrig/taskrig/internal/value"
)

// AppendVariables appends an object of typed values, which stay serialized.
func AppendVariables(dst []byte, vars core.Vars) []byte {
	dst, _ = appendVariables(dst, vars, false) // only deserializing fails
	return dst
}

func appendVariables(dst []byte, vars core.Vars, deserialize bool) (_ []byte, err error) {
	dst = append(dst, '{')
	for _, v := range vars {
		if dst, err = appendVariable(appendName(dst, v.Name), v.Name, v.Value, deserialize); err != nil {
			return dst, err
		}
	}
	return append(dst, '}'), nil
}

func appendVariable(dst []byte, name string, v value.Value, deserialize bool) ([]byte, error) {
	if deserialize {
		v = v.Resaved()
	}
	dst, err := appendValueMembers(append(dst, '{'), name, v, deserialize)
	return append(dst, '}'), err
}

// appendValueMembers appends type, value and valueInfo.
func appendValueMembers(dst []byte, name string, v value.Value, deserialize bool) ([]byte, error) {
	dst = append(append(append(dst, `"type":"`...), v.Kind().String()...), `","value":`...)
	dst, err := appendContent(dst, v, deserialize)
	if _, unsupported := errors.AsType[*value.UnsupportedError](err); unsupported {
		return dst, &core.Error{Type: core.EngineException, Message: "taskrig: " + err.Error(), Unsupported: true}
	}
	if errors.Is(err, value.ErrUnwritable) {
		return dst, errMalformed // Camunda answers any failure of Jackson's so
	}
	if err != nil {
		return dst, engineError(core.EngineException, "%v", value.InVariable(name, err))
	}
	return appendValueInfo(dst, v), nil
}

func appendContent(dst []byte, v value.Value, deserialize bool) ([]byte, error) {
	switch kind := v.Kind(); {
	case v.IsNull() || kind == value.File:
		return append(dst, "null"...), nil
	case kind == value.Date:
		return jackson.AppendDate(dst, v.Time()), nil
	case kind < value.String || kind > value.File && deserialize:
		return v.AppendJSON(dst)
	case kind == value.Bytes || v.ObjectInfo().Format == value.FormatJava:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text())), '"'), nil
	}
	return jackson.AppendString(dst, v.Text()), nil
}

func appendValueInfo(dst []byte, v value.Value) []byte {
	dst = append(dst, `,"valueInfo":{`...)
	member := func(name, text string) {
		if text != "" {
			dst = jackson.AppendString(appendName(dst, name), text)
		}
	}
	switch v.Kind() {
	case value.File:
		dst = jackson.AppendString(appendName(dst, "filename"), v.FileInfo().Name)
		member("mimeType", v.FileInfo().MimeType)
		member("encoding", v.FileInfo().Encoding)
	case value.Object:
		member("objectTypeName", v.ObjectInfo().TypeName)
		member("serializationDataFormat", v.ObjectInfo().Format)
	}
	if v.Transient() {
		dst = append(separate(dst), `"transient":true`...)
	}
	return append(dst, '}')
}
