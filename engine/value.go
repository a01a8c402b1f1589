package engine

import "encoding/json"

// A Type is the type of a process variable.
type Type string

// The types of variables. Json and Xml need the engine's Spin plugin, as does
// an Object in JSON.
const (
	TypeNull    Type = "Null"
	TypeBoolean Type = "Boolean"
	TypeShort   Type = "Short"
	TypeInteger Type = "Integer"
	TypeLong    Type = "Long"
	TypeDouble  Type = "Double"
	TypeString  Type = "String"
	TypeDate    Type = "Date"
	TypeBytes   Type = "Bytes"
	TypeFile    Type = "File"
	TypeJSON    Type = "Json"
	TypeXML     Type = "Xml"
	TypeObject  Type = "Object"
)

const (
	formatJSON = "application/json"
	formatJava = "application/x-java-serialized-object"
)

// A Value is a variable as it travels. It stays undecoded until [Value.Decode],
// so that one unreadable variable spoils nothing else.
type Value struct {
	Type Type            `json:"type"`
	Raw  json.RawMessage `json:"value"`
	Info ValueInfo       `json:"valueInfo,omitzero"`

	_ byte // Padding. Go's maps set aside room for eight values, unless those are over 128 bytes.
}

// ValueInfo describes an Object or a File.
type ValueInfo struct {
	ObjectTypeName          string `json:"objectTypeName,omitzero"`
	SerializationDataFormat string `json:"serializationDataFormat,omitzero"`
	Filename                string `json:"filename,omitzero"`
	MimeType                string `json:"mimeType,omitzero"`
	Encoding                string `json:"encoding,omitzero"`
	Transient               bool   `json:"transient,omitzero"`
}

// Values are variables as the engine returns them, by name.
type Values map[string]Value

// A File is the content of a File variable.
type File struct {
	Name     string `json:"name"`
	MimeType string `json:"mimeType,omitzero"`
	Encoding string `json:"encoding,omitzero"`
	Data     []byte `json:"data"`
}

// XML is the text of an Xml variable.
type XML string

// JSON marks v to be sent as a Json variable, which a model reads as in
// ${order.prop('id').value()}.
func JSON(v any) json.Marshaler { return jsonDocument{v} }

type jsonDocument struct{ content any }

func (d jsonDocument) MarshalJSON() ([]byte, error) { return json.Marshal(d.content) }
