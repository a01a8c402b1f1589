package retrycycle_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/taskrig/taskrig/retrycycle"
)

// The table has a header, then the columns cycle, fetched retries, remaining and wait in milliseconds.
func TestAnswersOfTheJavaAspect(t *testing.T) {
	path := os.Getenv("TASKRIG_ASPECT_ANSWERS")
	if path == "" {
		t.Skip("TASKRIG_ASPECT_ANSWERS names no table of the aspect's answers")
	}
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(rows) == 0 {
		t.Fatal("the table is empty")
	}
	for _, row := range rows {
		columns := strings.SplitN(row, "\t", 3)
		var fetched *int
		if n, err := strconv.Atoi(columns[1]); err == nil {
			fetched = &n
		}
		remaining, wait := retrycycle.MustParse(columns[0]).Next(fetched)
		if got := fmt.Sprintf("%d\t%d", remaining, wait.Milliseconds()); got != columns[2] {
			t.Errorf("%s: got %s", row, got)
		}
	}
}
