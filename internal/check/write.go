package check

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteText writes the report for people: each file's tasks, then its findings
// as "file:line:", which editors and CI turn into links.
func (r *Report) WriteText(w io.Writer, colour bool) error {
	out := textWriter{bufio.NewWriter(w), colour}
	tasks := 0
	for _, f := range r.Files {
		tasks += len(f.Tasks)
		out.file(f)
	}
	fmt.Fprintf(out, "%s, %s: %s, %s, %s\n", counted(len(r.Files), "file", "files"), counted(tasks, "external task", "external tasks"),
		counted(r.Errors, "error", "errors"), counted(r.Warnings, "warning", "warnings"), counted(r.Notes, "note", "notes"))
	return out.Flush()
}

type textWriter struct {
	*bufio.Writer
	colour bool
}

// ANSI's codes for styles.
const (
	bold = "1"
	dim  = "2"
)

var severityStyles = map[Severity]string{Error: "1;31", Warning: "1;33", Note: "1;36"}

func (w textWriter) styled(style, text string) string {
	if !w.colour {
		return plain(text)
	}
	return "\x1b[" + style + "m" + plain(text) + "\x1b[0m"
}

// plain keeps a model's text on one line, and from steering the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (w textWriter) file(f File) {
	fmt.Fprintln(w, w.styled(bold, f.Path))
	if len(f.Tasks) == 0 && len(f.Findings) == 0 {
		fmt.Fprintln(w, "  no external tasks")
	}
	for _, task := range f.Tasks {
		w.task(task)
	}
	if len(f.Tasks) > 0 && len(f.Findings) > 0 {
		fmt.Fprintln(w)
	}
	for _, finding := range f.Findings {
		fmt.Fprintf(w, "%s:%d: %s ", plain(finding.File), finding.Line, w.styled(severityStyles[finding.Severity], string(finding.Severity)+":"))
		if finding.Element != "" {
			fmt.Fprint(w, plain(finding.Element), ": ")
		}
		fmt.Fprintf(w, "%s %s\n    remedy: %s\n", plain(finding.Message), w.styled(dim, "["+finding.Rule+"]"), plain(finding.Remedy))
	}
	fmt.Fprintln(w)
}

func (w textWriter) task(t Task) {
	row := func(label, text string) {
		fmt.Fprintf(w, "    %s %s\n", w.styled(dim, fmt.Sprintf("%-9s", label)), plain(text))
	}
	fmt.Fprintf(w, "  %s", w.styled(bold, t.Element))
	if name := strings.Join(strings.Fields(t.Name), " "); name != "" {
		fmt.Fprintf(w, ` "%s"`, plain(name))
	}
	fmt.Fprintf(w, ", line %d\n", t.Line)
	row("topic", t.Topic)
	row("retries", fmt.Sprintf("%s (%s %s)", t.Retries.Schedule, t.Retries.Source, t.Retries.Cycle))
	row("incident", t.Retries.IncidentAfter)
	if len(t.Catches) == 0 {
		row("caught", "no BPMN error")
	}
	for _, catch := range t.Catches {
		code, where := fmt.Sprintf("%q", catch.Code), catch.Element
		if catch.Code == "" {
			code = "any error"
		}
		if catch.Process != t.Process {
			where += ", when called from " + catch.Process
		}
		row("caught", code+" at "+where)
	}
	for _, throw := range t.Throws {
		row("throws", fmt.Sprintf("%q when %s", throw.Code, throw.Condition))
	}
}
