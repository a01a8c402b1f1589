// Package models readies people's BPMN files for a walk, and reads from them
// what a walk can say: keys, messages, error codes, and variables that fit.
package models

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/taskrig/taskrig/e2e/walk/internal/lockstep"
	"github.com/taskrig/taskrig/e2e/walk/internal/xmltree"
	"github.com/taskrig/taskrig/internal/bpmnfile"
)

// ResourcePrefix begins the name of every resource that a walk deploys.
const ResourcePrefix = "walk-"

// ResourceName names the nth model of a deployment.
func ResourceName(n int) string { return fmt.Sprintf("%s%d.bpmn", ResourcePrefix, n) }

const (
	BPMNNamespace    = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	camundaNamespace = "http://camunda.org/schema/1.0/bpmn"
)

// anyCallee is the process that is called where a model chooses by expression.
const anyCallee = "stand-in"

// File is a model, ready to deploy.
type File struct {
	Path      string
	Original  string // with a history time to live, and otherwise as saved
	Portable  string // with what needs a JVM rewritten
	Rewritten int    // in how many places

	keys, calls []string
}

// Library is the models of some directories.
type Library []*File

// forkNamespaces are read by the fake, but not by Camunda.
var forkNamespaces = regexp.MustCompile(`http://(operaton\.org|fluxnova\.finos\.org)/schema/1\.0/bpmn`)

// Open reads the models in the given files and directories.
func Open(paths ...string) (Library, error) {
	found, err := bpmnfile.Find(nil, paths...)
	if err != nil {
		return nil, err
	}
	var library Library
	for _, file := range found {
		data, err := bpmnfile.Decode(file.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		data = bpmnfile.WithHistoryTimeToLive(data, 30)
		library = append(library, newFile(file.Path, forkNamespaces.ReplaceAllString(string(data), camundaNamespace)))
	}
	return library, nil
}

func newFile(path, source string) *File {
	file := &File{Path: path, Original: source, Portable: source}
	doc, err := xmltree.Parse(source)
	if err != nil {
		return file // both engines should refuse it
	}
	for _, node := range doc.Nodes {
		if node.Name == "process" && isExecutable(node) {
			file.keys = append(file.keys, node.Attr("id"))
		}
	}
	file.calls = calledKeys(doc)
	file.Rewritten = withoutJVM(doc)
	file.Portable = doc.String()
	return file
}

// WithCallees returns a file's model and those that it calls: the nearest file
// that has the key, or else a process of one external task.
func (l Library) WithCallees(file *File) lockstep.Models {
	models := lockstep.Models{ResourceName(0): file.Portable}
	have, wanted := slices.Clone(file.keys), slices.Clone(file.calls)
	for ; len(wanted) > 0; wanted = wanted[1:] {
		if slices.Contains(have, wanted[0]) {
			continue
		}
		callee := l.nearest(file, wanted[0], have)
		models[ResourceName(len(models))] = callee.Portable
		have, wanted = append(have, callee.keys...), append(wanted, callee.calls...)
	}
	return models
}

func (l Library) nearest(caller *File, key string, taken []string) *File {
	best, distance := newFile("", fmt.Sprintf(standIn, xmltree.Escape(key))), 0
	for _, file := range l {
		if !slices.Contains(file.keys, key) || slices.ContainsFunc(file.keys, func(k string) bool { return slices.Contains(taken, k) }) {
			continue
		}
		way, _ := filepath.Rel(filepath.Dir(caller.Path), filepath.Dir(file.Path))
		if best.Path == "" || len(way) < distance {
			best, distance = file, len(way)
		}
	}
	return best
}

const standIn = `<definitions xmlns="` + BPMNNamespace + `" xmlns:camunda="` + camundaNamespace + `" targetNamespace="walk">
<process id="%s" isExecutable="true" camunda:historyTimeToLive="30">
<startEvent id="StandInStart"/>
<sequenceFlow id="StandInFlow" sourceRef="StandInStart" targetRef="StandIn"/>
<serviceTask id="StandIn" camunda:type="external" camunda:topic="stand-in"/>
</process>
</definitions>`
