package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/scaffold/happypath"
)

// literal returns Go source for a value that the search for a happy path chose.
func literal(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case float64:
		return fmt.Sprintf("float64(%v)", value)
	case happypath.Document:
		return "engine.JSON(" + literal(value.Content) + ")"
	case engine.Vars:
		if len(value) == 0 {
			return "nil"
		}
		return mapLiteral("engine.Vars", value)
	case map[string]any:
		return mapLiteral("map[string]any", value)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = literal(item)
		}
		return "[]any{" + strings.Join(items, ", ") + "}"
	default:
		return fmt.Sprintf("%#v", value)
	}
}

// durationLiteral returns Go source for whole seconds, in the largest unit that divides them.
func durationLiteral(d time.Duration) string {
	switch {
	case d%time.Hour == 0:
		return fmt.Sprintf("%d * time.Hour", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%d * time.Minute", d/time.Minute)
	}
	return fmt.Sprintf("%d * time.Second", d/time.Second)
}

func mapLiteral(typeName string, entries map[string]any) string {
	items := pairs(entries, "%s: %s")
	if len(items) > 2 {
		return typeName + "{\n" + strings.Join(items, ",\n") + ",\n}"
	}
	return typeName + "{" + strings.Join(items, ", ") + "}"
}

// pairs formats each quoted name with its value's literal, in the order of the names.
func pairs(entries map[string]any, format string) []string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, fmt.Sprintf(format, strconv.Quote(name), literal(entries[name])))
	}
	return items
}
