package lockstep

// This file is the whole of what the walk does not compare exactly. Each entry
// is something that the real engine leaves undefined, or a documented deviation.
//
//  1. Ids are opaque. They must correspond one to one, wherever they appear,
//     also inside composed ids and error texts (match.go).
//  2. The keys of a JSON object have no order, and neither has a list that the
//     request did not sort: the database returns it by id (records, flattenTree,
//     flattenDeployment).
//  3. Sorting leaves ties in any order, and sorting by an id is sorting by
//     something opaque (ranked). So a page is judged by its sort keys alone, as
//     ties decide which records fall on it (paged).
//  4. Links hold the server's address (withoutAddress).
//  5. Where the real engine gives different outcomes for the same steps, because
//     it iterates over things by id, any one of them is right (Reruns).
//  6. A step that the fake declines, by name, because it needs a stub or passes
//     a stated limit is reported, is not sent to the real engine, and ends its
//     episode (Engine.Declined).
//  7. Where Camunda fails for want of something that a stub could replace, the
//     fake fails alike, and adds a field with the line to write (stubHint).
//  8. A few steps corrupt an instance in Camunda, so that it can neither show
//     nor delete it. Such a step is reported, and ends its episode (errCorrupted).
//  9. When Jackson fails, Camunda answers 400 with its text or with an empty
//     error, and chooses between them each time it starts (jacksonFailure).
// 10. Java's serialization shows whether two equal strings or dates were one
//     object. Where the bytes differ, the contents are compared (javaContents).

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/taskrig/taskrig/internal/javaser"
)

// A disagreeing episode is played again, in search of a run in which the real
// engine does what the fake did: a few times, and many once it has been seen to vary.
const (
	Reruns         = 10
	RerunsIfVaried = 150
)

const (
	stubHint       = "taskrig"
	jacksonFailure = `{"code":null,"message":"","type":"InvalidRequestException"}`
)

// answerRecords splits an answer into the records that are compared.
func answerRecords(step Step, r reply) Records {
	if r.status == http.StatusBadRequest && r.mediaType == "text/plain" {
		return Records{jacksonFailure}
	}
	var body any
	if r.mediaType != "application/json" || decode(r.body, &body) != nil {
		return rawRecords(r)
	}
	switch body := body.(type) {
	case []any:
		if step.Paged {
			return records(paged(body, step.SortedBy))
		}
		return records(ranked(body, step.SortedBy))
	case map[string]any:
		if r.status >= http.StatusBadRequest {
			delete(body, stubHint)
		}
		if strings.HasSuffix(step.Path, "/activity-instances") {
			return records(flattenTree(body))
		}
		return records(flattenDeployment(body))
	default:
		return rawRecords(r)
	}
}

func rawRecords(r reply) Records {
	switch {
	case r.body == "":
		return nil
	case utf8.ValidString(r.body):
		return Records{encode(map[string]any{"mediaType": r.mediaType, "text": r.body})}
	default:
		return Records{encode(map[string]any{"mediaType": r.mediaType, "base64": base64.StdEncoding.EncodeToString([]byte(r.body))})}
	}
}

func records(objects []any) Records {
	list := make(Records, len(objects))
	for i, object := range objects {
		if _, ok := object.(map[string]any); !ok {
			object = map[string]any{"value": object}
		}
		list[i] = withoutAddress(encode(object))
	}
	return list
}

var address = regexp.MustCompile(`"href":"https?://[^/"]+`)

func withoutAddress(record string) string {
	return address.ReplaceAllString(record, `"href":"`)
}

var javaStream = regexp.MustCompile(`"rO0AB[\w+/]+=*"`)

// javaContents writes out the Java-serialized values in the entries.
func javaContents(entries []entry) []entry {
	for i := range entries {
		entries[i].record = javaStream.ReplaceAllStringFunc(entries[i].record, func(quoted string) string {
			stream, _ := base64.StdEncoding.DecodeString(strings.Trim(quoted, `"`))
			content, err := javaser.Decode(stream)
			if err != nil {
				return quoted
			}
			// Decode makes an Integer and a Long alike, so the classes that the stream names count too.
			return encode(fmt.Sprintf("%q %#v", javaClass.FindAll(stream, -1), content))
		})
	}
	return entries
}

var javaClass = regexp.MustCompile(`java\.\w+\.[A-Z][a-z]+(?:[A-Z][a-z]+)*`)

// ranked notes in each object how many distinct sort keys come before it.
func ranked(objects []any, sortedBy []string) []any {
	if len(sortedBy) == 0 {
		return objects
	}
	rank, previous := 0, ""
	for _, object := range objects {
		if fields, ok := object.(map[string]any); ok {
			if key := encode(sortKey(fields, sortedBy)); key != previous {
				rank, previous = rank+1, key
			}
			fields["(rank)"] = rank
		}
	}
	return objects
}

func paged(objects []any, sortedBy []string) []any {
	keys := make([]any, len(objects))
	for i, object := range objects {
		fields, _ := object.(map[string]any)
		keys[i] = map[string]any{"(position)": i, "(sort key)": sortKey(fields, sortedBy)}
	}
	return keys
}

func sortKey(fields map[string]any, sortedBy []string) []any {
	key := make([]any, len(sortedBy))
	for i, field := range sortedBy {
		key[i] = fields[field]
	}
	return key
}

// flattenTree lists the nodes of an activity instance tree, and the entries of
// each node's own lists, with the node that holds them.
func flattenTree(node map[string]any) []any {
	nodes := []any{node}
	for _, list := range []string{"executionIds", "incidentIds", "incidents", "childActivityInstances", "childTransitionInstances"} {
		entries, ok := node[list].([]any)
		if !ok {
			continue
		}
		node[list] = len(entries)
		slices.SortFunc(entries, byField("id")) // oldest first, which is how lookalikes are paired
		for _, entry := range entries {
			if child, ok := entry.(map[string]any); ok && list != "incidents" {
				child["(child of)"] = node["id"]
				nodes = append(nodes, flattenTree(child)...)
			} else {
				nodes = append(nodes, map[string]any{"(entry of)": node["id"], list: entry})
			}
		}
	}
	return nodes
}

// flattenDeployment lists a new deployment and its definitions, which come keyed by id.
func flattenDeployment(body map[string]any) []any {
	objects := []any{body}
	if definitions, ok := body["deployedProcessDefinitions"].(map[string]any); ok {
		body["deployedProcessDefinitions"] = len(definitions)
		for id, definition := range definitions {
			if fields, ok := definition.(map[string]any); ok {
				fields["(listed as)"] = id
			}
		}
		objects = append(objects, slices.SortedFunc(maps.Values(definitions), byField("key"))...)
	}
	return objects
}
