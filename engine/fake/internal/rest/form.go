package rest

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"slices"
)

// part is one part of a multipart form.
type part struct {
	name, contentType string
	filename          *string
	data              []byte
}

type form []part

// readForm splits the body. Of two parts with one name, the later counts.
// Their data lies in the answer's buffer, and so is valid until an answer is written.
func (c *Call) readForm() (form, error) {
	_, parameters, _ := mime.ParseMediaType(c.header("Content-Type")) // without a boundary, reading fails
	reader := multipart.NewReader(bytes.NewReader(c.content.Bytes()), parameters["boundary"])
	// The parts are shorter than the body, so the buffer never moves.
	contents := bytes.NewBuffer(slices.Grow(c.Body, c.content.Len()+bytes.MinRead))
	c.Body = contents.AvailableBuffer()
	var parts form
	positions := map[string]int{}
	for {
		raw, err := reader.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut short
			return parts, nil
		}
		start := contents.Len()
		if err == nil {
			_, err = contents.ReadFrom(raw)
		}
		if err != nil {
			return nil, thrown(badRequest, restException, "multipart/form-data cannot be processed")
		}
		// Part.FileName would drop the directories, which belong to a resource's name.
		_, disposition, _ := mime.ParseMediaType(raw.Header.Get("Content-Disposition"))
		p := part{name: disposition["name"], contentType: raw.Header.Get("Content-Type"), data: contents.Bytes()[start:]}
		if filename, ok := disposition["filename"]; ok {
			p.filename = &filename
		}
		if i, repeated := positions[p.name]; repeated {
			parts[i] = p
		} else {
			positions[p.name], parts = len(parts), append(parts, p)
		}
	}
}

func (f form) part(name string) *part {
	if i := slices.IndexFunc(f, func(p part) bool { return p.name == name }); i >= 0 {
		return &f[i]
	}
	return nil
}

// text returns a part's content, or nil if there is no such part.
func (f form) text(name string) *string {
	if p := f.part(name); p != nil {
		return new(string(p.data))
	}
	return nil
}
