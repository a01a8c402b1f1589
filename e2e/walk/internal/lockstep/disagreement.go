package lockstep

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Disagreement is one way in which an engine strayed from a transcript.
type Disagreement struct {
	Frame  int    // the index of the step
	Kind   string // the same for disagreements that probably share a cause
	Detail string
}

func statusDisagreement(frame Frame, status int, got Records) *Disagreement {
	return &Disagreement{
		Kind:   fmt.Sprintf("%s: status %d%s, not %d%s", frame.Step.Kind, status, messageGist(got), frame.Status, messageGist(frame.Answer)),
		Detail: fmt.Sprintf("real: %d %s\nfake: %d %s", frame.Status, Clip(strings.Join(frame.Answer, " ")), status, Clip(strings.Join(got, " "))),
	}
}

func messageGist(answer Records) string {
	if len(answer) != 1 {
		return ""
	}
	if message, ok := Fields(answer[0])["message"].(string); ok {
		return " (" + Gist(message, kindWords) + ")"
	}
	return ""
}

// kindWords is how much of an error text tells its kind.
const kindWords = 9

var particulars = regexp.MustCompile(`(?s)[$#]\{.*\}|\B'[^']*'|«[^»]*»|[0-9a-f-]{36}|\n.*|org\.camunda\S+|\S+:\d+:|\b\d{1,4}\b`)

// Gist is the first words of an error text, without what is particular to one case.
func Gist(message string, length int) string {
	words := strings.Fields(particulars.ReplaceAllString(message, ""))
	return strings.Join(words[:min(len(words), length)], " ")
}

// recordDisagreement explains unmatched entries. It names the kind after the
// first view in which their number differs, or else after the first field that does.
func recordDisagreement(step Step, missing, extra []entry) *Disagreement {
	var counts, fields, lines []string
	for _, view := range append(slices.Clone(stateViews), answer) {
		want, got := ofView(missing, view), ofView(extra, view)
		subject := view
		if view == answer {
			subject = step.Kind + " answer"
		}
		if len(want) > len(got) {
			counts = append(counts, subject+": too few")
		} else if len(want) < len(got) {
			counts = append(counts, subject+": too many")
		}
		for len(want) > 0 && len(got) > 0 {
			i, j, changes := closest(want, got)
			fields = append(fields, subject+": "+changes[0].kind())
			lines = append(lines, fmt.Sprintf("%s %s", view, describe(want[i], changes)))
			want, got = slices.Delete(want, i, i+1), slices.Delete(got, j, j+1)
		}
		for _, record := range want {
			lines = append(lines, fmt.Sprintf("%s only real: %s", view, Clip(brief(record))))
		}
		for _, record := range got {
			lines = append(lines, fmt.Sprintf("%s only fake: %s", view, Clip(brief(record))))
		}
	}
	const shown = 8
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	return &Disagreement{Kind: append(counts, fields...)[0], Detail: strings.Join(lines, "\n")}
}

func ofView(entries []entry, view string) []map[string]any {
	const enough = 40 // to explain a disagreement; closest compares all with all
	var found []map[string]any
	for _, e := range entries {
		if e.view == view && len(found) < enough {
			found = append(found, Fields(e.record))
		}
	}
	return found
}

// change is a field whose value differs.
type change struct {
	path, want, got string
	unpaired        bool // only in ids that may yet correspond
}

func (c change) kind() string {
	if strings.HasSuffix(strings.ToLower(c.path), "message") {
		return fmt.Sprintf("%s (%s)", c.path, Gist(c.want, kindWords))
	}
	if path := strings.Split(c.path, "."); len(path) > 2 {
		return path[0] + ".*." + path[len(path)-1]
	}
	return c.path
}

func closest(want, got []map[string]any) (i, j int, fewest []change) {
	least := 0
	for w := range want {
		for g := range got {
			changes := diff("", want[w], got[g])
			if plain := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.unpaired }); len(plain) > 0 {
				changes = plain
			}
			distance := len(changes)
			for _, field := range telling {
				if encode(want[w][field]) != encode(got[g][field]) {
					distance += 3
				}
			}
			if fewest == nil || distance < least {
				i, j, fewest, least = w, g, changes, distance
			}
		}
	}
	return i, j, fewest
}

const absent = "(absent)"

func diff(path string, want, got map[string]any) []change {
	both := maps.Clone(want)
	maps.Copy(both, got)
	var changes []change
	for _, key := range slices.Sorted(maps.Keys(both)) {
		wantObject, deep := want[key].(map[string]any)
		if gotObject, ok := got[key].(map[string]any); ok && deep {
			changes = append(changes, diff(path+key+".", wantObject, gotObject)...)
		} else if w, g := fieldText(want, key), fieldText(got, key); w != g {
			hide := func(string) string { return "" }
			unpaired := replaceIDs(g, hide) != g && replaceNames(w, hide) == replaceNames(replaceIDs(g, hide), hide)
			changes = append(changes, change{path + key, w, g, unpaired})
		}
	}
	return changes
}

func fieldText(fields map[string]any, key string) string {
	if value, ok := fields[key]; ok {
		return encode(value)
	}
	return absent
}

// telling are the fields by which a reader knows a record.
var telling = []string{"activityId", "taskDefinitionKey", "name", "(entry of)"}

func describe(record map[string]any, changes []change) string {
	var out strings.Builder
	for _, field := range append([]string{"id"}, telling...) {
		if text, ok := record[field].(string); ok {
			fmt.Fprintf(&out, "%s=%s ", field, text)
		}
	}
	for _, c := range changes {
		fmt.Fprintf(&out, "\n  %s\n    real: %s\n    fake: %s", c.path, Clip(c.want), Clip(c.got))
	}
	return out.String()
}

func brief(record map[string]any) string {
	maps.DeleteFunc(record, func(_ string, value any) bool { return value == nil || value == false })
	return encode(record)
}

// Clip shortens a long text for a report.
func Clip(text string) string {
	const longest = 900
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
