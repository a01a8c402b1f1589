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

// tasksAbreast is as many as fit a terminal.
const tasksAbreast = 3

func (m *Matrix) String() string {
	var b strings.Builder
	for tasks := range slices.Chunk(m.tasks, tasksAbreast) {
		if b.Len() > 0 {
			b.WriteByte('\n')
		}
		m.printBlock(&b, tasks)
	}
	if repeated := m.repeated(); len(repeated) > 0 {
		b.WriteString("\n+n: a side effect happened n more times than it should, so it needs to be idempotent:\n")
		b.WriteString(strings.Join(repeated, ""))
	}
	return b.String()
}

func (m *Matrix) printBlock(b *strings.Builder, tasks []string) {
	var faults []string
	rows := map[string][]string{}
	for i, task := range tasks {
		for _, c := range m.cells[task] {
			if rows[c.Fault] == nil {
				faults, rows[c.Fault] = append(faults, c.Fault), make([]string, 2*len(tasks))
			}
			column := 2 * i
			if c.Lasting {
				column++
			}
			rows[c.Fault][column] = c.String()
		}
	}
	var block strings.Builder
	table := tabwriter.NewWriter(&block, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\t%s\t\t\n", strings.Join(tasks, "\t\t"))
	fmt.Fprintf(table, "\t%s\n", strings.Repeat("passing\tlasting\t", len(tasks)))
	for _, fault := range faults {
		fmt.Fprintf(table, "%s\t%s\t\n", fault, strings.Join(rows[fault], "\t"))
	}
	table.Flush()
	for line := range strings.Lines(block.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

// repeated returns a line for each task whose faults made a side effect repeat.
func (m *Matrix) repeated() (lines []string) {
	for _, task := range m.tasks {
		var effects, faults []string
		for _, c := range m.cells[task] {
			if c.Repeats == 0 {
				continue
			}
			if faults = append(faults, c.Fault); !slices.Contains(effects, c.Repeated) {
				effects = append(effects, c.Repeated)
			}
		}
		if len(faults) > 0 {
			lines = append(lines, fmt.Sprintf("  %s: %s, under %s\n", task, strings.Join(effects, " and "), strings.Join(slices.Compact(faults), ", ")))
		}
	}
	return lines
}
