package bpmnfile_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/bpmn/bpmntest"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

func declared(label string) string {
	return `<?xml version="1.0" encoding="` + label + `"?>` + "\r\n" + string(bpmntest.Model(`<startEvent id="s" name="Prüfung"/>`))
}

func encoded(t *testing.T, e encoding.Encoding, text string) []byte {
	t.Helper()
	data, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		label       string
		encoding    encoding.Encoding
		mislabelled bool
	}{
		{"UTF-8", unicode.UTF8, false},
		{"UTF-8", unicode.UTF8BOM, false},
		{"iso-8859-1", charmap.ISO8859_1, false},
		{"ISO8859_1", charmap.ISO8859_1, false},
		{"Cp1252", charmap.Windows1252, false},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), false},
		{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), false},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), false},
		{"UTF-8", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), true},
		{"utf-16", unicode.UTF8, true},
	} {
		data := encoded(t, c.encoding, declared(c.label))
		if got, err := bpmnfile.Decode(data); err != nil || string(got) != declared("UTF-8") {
			t.Errorf("%s in %s: got %.60q, %v", c.label, c.encoding, got, err)
		}
		if got := bpmnfile.Mislabelled(data); got != c.mislabelled {
			t.Errorf("%s in %s: mislabelled is %t", c.label, c.encoding, got)
		}
	}
}

func TestDecodeTakesBothNamesOfASCII(t *testing.T) {
	for _, label := range []string{"ASCII", "US-ASCII"} {
		if got, err := bpmnfile.Decode([]byte(`<?xml encoding="` + label + `"?>`)); string(got) != `<?xml encoding="UTF-8"?>` {
			t.Errorf("%s: got %q, %v", label, got, err)
		}
	}
}

func TestPrepareSaysWhyAFileIsOfNoUse(t *testing.T) {
	model := declared("UTF-8")
	for want, text := range map[string]string{
		"m.bpmn: line 4: the text is not UTF-8":               string(encoded(t, charmap.Windows1252, model)),
		`m.bpmn: line 1: the encoding "Klingon" is unknown`:   declared("Klingon"),
		"m.bpmn:1: this is a DMN decision":                    `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"/>`,
		"m.bpmn:1: this is not BPMN 2.0: its root is <html>":  `<html/>`,
		`m.bpmn:3: the process "p" is not executable`:         strings.Replace(model, `isExecutable="true"`, "", 1),
		"m.bpmn:1: Content is not allowed in prolog.":         "PK",
		"m.bpmn:2: this is a Camunda 8 (Zeebe) model":         strings.Replace(model, " targetN", ` xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Cloud" targetN`, 1),
		"m.bpmn:1: this is a Camunda 8 (Zeebe) model, and ta": string(bpmntest.Model(`<serviceTask><extensionElements><taskDefinition xmlns="http://camunda.org/schema/zeebe/1.0"/></extensionElements></serviceTask>`)),
	} {
		if _, err := bpmnfile.Prepare(bpmnfile.File{Path: "m.bpmn", Data: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPrepareSuppliesATimeToLiveWithoutMovingLines(t *testing.T) {
	const own = `camunda:historyTimeToLive="30"`
	model := string(bpmntest.Model(`<startEvent id="s"/>`))
	for name, c := range map[string]struct {
		edits []string
		days  int
	}{
		"its own":      {[]string{own, `camunda:historyTimeToLive="P7D"`}, 7},
		"none":         {[]string{own, ""}, 30},
		"an empty one": {[]string{own, `name='a camunda:historyTimeToLive="" b' camunda:historyTimeToLive = ''`}, 30},
		"no namespace": {[]string{own, "", ` xmlns:camunda="http://camunda.org/schema/1.0/bpmn"`, ` xmlns:camunda="urn:other" xmlns:taskrig="urn:taken"`}, 30},
		"two processes": {[]string{own, "", "</process>",
			`</process><process id="q" isExecutable="true"><startEvent id="qs"/></process>`}, 30},
	} {
		saved := []byte(strings.NewReplacer(c.edits...).Replace(model))
		prepared, err := bpmnfile.Prepare(bpmnfile.File{Path: "m.bpmn", Data: saved})
		if err != nil {
			t.Fatal(err)
		}
		m, err := bpmn.Parse(prepared.Path, prepared.Data, bpmn.Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if days, line := *m.Process("p").HistoryTimeToLive, m.Process("p").Element("s").Line; days != c.days || line != 3 {
			t.Errorf("%s: got %d days, and the start event on line %d", name, days, line)
		}
		if added := c.days == 30; prepared.AddedTimeToLive != added || bytes.Equal(prepared.Data, saved) == added {
			t.Errorf("%s: AddedTimeToLive is %t", name, prepared.AddedTimeToLive)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add([]byte(strings.Replace(declared("ISO-8859-1"), `"30"`, `""`, 1)))
	f.Add([]byte(strings.Replace(declared("UTF-8"), `camunda:historyTimeToLive="30"`, "", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		prepared, err := bpmnfile.Prepare(bpmnfile.File{Path: "m.bpmn", Data: data})
		if err != nil {
			return
		}
		if _, err := bpmn.Read("m.bpmn", prepared.Data); err != nil {
			t.Fatalf("preparing broke the XML: %v", err)
		}
	})
}

func TestAModelIsDeployedUnderAnEndingThatEnginesKnow(t *testing.T) {
	for path, want := range map[string]string{"a.bpmn": "a.bpmn", "b.bpmn20.xml": "b.bpmn20.xml", "C.BPMN": "C.BPMN.bpmn", "d.xml": "d.xml.bpmn"} {
		if got := (bpmnfile.Prepared{File: bpmnfile.File{Path: path}}).ResourceName(); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
