package bpmnfile_test

import (
	"embed"
	"slices"
	"testing"

	"github.com/taskrig/taskrig/internal/bpmnfile"
)

//go:embed testdata
var embedded embed.FS

func TestEmbeddedModelsReadLikeThoseOnDisk(t *testing.T) {
	for _, pattern := range []string{".", "./testdata/", "testdata/*/*.xml", "testdata/my models/latin1.bpmn20.xml"} {
		files, err := bpmnfile.Find(embedded, pattern)
		if want := []string{"testdata/my models/latin1.bpmn20.xml"}; err != nil || !slices.Equal(paths(files), want) {
			t.Fatalf("%s: got %q, %v; want %q", pattern, paths(files), err, want)
		}
		prepared, err := bpmnfile.Prepare(files[0])
		if err != nil {
			t.Fatal(err)
		}
		if name := prepared.Model.Process("audit").Name; name != "Prüfung" || !prepared.AddedTimeToLive {
			t.Errorf("%s: got the name %q, and a time to live was added: %v", pattern, name, prepared.AddedTimeToLive)
		}
	}
}
