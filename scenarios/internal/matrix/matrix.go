// Package matrix prints a sweep's endings as a table of fault by task.
package matrix

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// A Cell is the ending of one task under one fault.
type Cell struct {
	Task, Fault string
	Lasting     bool
	Ending      string
	Repeats     int
	Repeated    string // the side effect
}

// String is the ending, with how often a side effect happened again.
func (c Cell) String() string {
	if c.Repeats > 0 {
		return fmt.Sprintf("%s +%d", c.Ending, c.Repeats)
	}
	return c.Ending
}

// A Matrix keeps tasks and faults in the order they were added. Its zero value is empty.
type Matrix struct {
	tasks []string
	cells map[string][]Cell // by task
}

// Add adds a cell.
func (m *Matrix) Add(c Cell) {
	if m.cells == nil {
		m.cells = map[string][]Cell{}
	}
	if m.cells[c.Task] == nil {
		m.tasks = append(m.tasks, c.Task)
	}
	m.cells[c.Task] = append(m.cells[c.Task], c)
}

// String prints one table for all tasks that fare alike, as most in a large model do.
func (m *Matrix) String() string {
	var b strings.Builder
	for i, alike := range groups(m.tasks, m.table) {
		if i > 0 {
			b.WriteByte('\n')
		}
		header := strings.Repeat(" ", strings.Index(alike.text, "passing"))
		b.WriteString(header + strings.Join(alike.tasks, "\n"+header) + "\n" + alike.text)
	}
	repeats := slices.DeleteFunc(groups(m.tasks, m.repeated), func(g group) bool { return g.text == "" })
	if len(repeats) > 0 {
		b.WriteString("\n+n: a side effect happened n more times than it should, so it needs to be idempotent:\n")
	}
	for _, alike := range repeats {
		fmt.Fprintf(&b, "  %s: %s\n", strings.Join(alike.tasks, ",\n  "), alike.text)
	}
	return b.String()
}

// A group is the tasks of which the same is said.
type group struct {
	tasks []string
	text  string
}

func groups(tasks []string, say func(task string) string) (all []group) {
	index := map[string]int{}
	for _, task := range tasks {
		text := say(task)
		if _, known := index[text]; !known {
			index[text], all = len(all), append(all, group{text: text})
		}
		all[index[text]].tasks = append(all[index[text]].tasks, task)
	}
	return all
}

// table returns a task's endings, a fault to a line.
func (m *Matrix) table(task string) string {
	var faults []string
	passing, lasting := map[string]string{}, map[string]string{}
	for _, c := range m.cells[task] {
		if !slices.Contains(faults, c.Fault) {
			faults = append(faults, c.Fault)
		}
		if c.Lasting {
			lasting[c.Fault] = c.String()
		} else {
			passing[c.Fault] = c.String()
		}
	}
	var padded, b strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tpassing\tlasting")
	for _, fault := range faults {
		fmt.Fprintf(table, "%s\t%s\t%s\n", fault, passing[fault], lasting[fault])
	}
	table.Flush()
	for line := range strings.Lines(padded.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return b.String()
}

// repeated says which side effects a task's faults made repeat, if any.
func (m *Matrix) repeated(task string) string {
	var effects, faults []string
	for _, c := range m.cells[task] {
		if c.Repeats == 0 {
			continue
		}
		if faults = append(faults, c.Fault); !slices.Contains(effects, c.Repeated) {
			effects = append(effects, c.Repeated)
		}
	}
	if len(faults) == 0 {
		return ""
	}
	return strings.Join(effects, " and ") + ", under " + strings.Join(slices.Compact(faults), ", ")
}
