package scaffold_test

import (
	"context"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/scaffold"
)

func write(t *testing.T, dir string, patterns ...string) (scaffold.Result, error) {
	t.Helper()
	g := NewWithT(t)
	files, err := bpmnfile.Find(nil, patterns...)
	g.Expect(err).NotTo(HaveOccurred())
	models := make([]bpmnfile.Prepared, len(files))
	for i, file := range files {
		models[i], err = bpmnfile.Prepare(file)
		g.Expect(err).NotTo(HaveOccurred())
	}
	return scaffold.Write(t.Context(), dir, models, func(int, int) {})
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// The package in sample is init's own output, so that go test compiles it and runs its suite.
func TestTheSampleIsWhatIsWritten(t *testing.T) {
	g, root := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(filepath.Join(root, "testdata"), os.DirFS("testdata"))).To(Succeed())
	result, err := write(t, filepath.Join(root, "sample"), filepath.Join(root, "testdata", "claim.bpmn"))
	g.Expect(result.Files, err).To(HaveLen(4))
	g.Expect(result.Notes).To(BeEmpty())
	for _, file := range result.Files {
		if diff := cmp.Diff(read(t, "sample", filepath.Base(file)), read(t, file)); diff != "" {
			t.Errorf("%s differs; to accept that, delete sample and run: go run ../../cmd/taskrig init testdata/claim.bpmn --dir sample\n%s", file, diff)
		}
	}
}

func TestAnyNameGivesValidGo(t *testing.T) {
	g := NewWithT(t)
	result, err := write(t, t.TempDir(), "testdata/odd-names.bpmn")
	g.Expect(err).NotTo(HaveOccurred())
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range result.Files {
		source := read(t, path)
		g.Expect(format.Source([]byte(source))).To(BeEquivalentTo(source))
		file, err := parser.ParseFile(positions, path, source, 0)
		g.Expect(err).NotTo(HaveOccurred())
		if filepath.Ext(strings.TrimSuffix(path, "_test.go")) == ".go" {
			files = append(files, file)
		}
	}
	// Without an importer, the checker still finds what names could cause: clashes and undefined ones.
	config := types.Config{Error: func(err error) { g.Expect(err).To(MatchError(ContainSubstring("could not import"))) }}
	checked, _ := config.Check("main", positions, files, nil)
	g.Expect(checked.Scope().Names()).To(ContainElements("handle9Lives", "handle9Lives_2", "handleUnnamed_2", "ElementAB_2", "Element注文"))
}

func TestAProcessWithNoWayThroughIsLeftToTheUser(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	result, err := write(t, dir, "testdata/odd-names.bpmn")
	g.Expect(result.Notes, err).To(ConsistOf(HavePrefix("finish the happy path of stuck: ")))
	g.Expect(read(t, dir, "worker_test.go")).To(ContainSubstring("Expect(p).To(scenarios.BeWaitingAt(ElementNever))"))
}

// suiteFor writes a project for one process with this content, and returns its notes and its suite.
func suiteFor(t *testing.T, process string) (notes []string, suite string) {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	model := filepath.Join(dir, "p.bpmn")
	g.Expect(os.WriteFile(model, []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="t"
		xmlns:camunda="http://camunda.org/schema/1.0/bpmn"><process id="p" isExecutable="true">`+process+`</process></definitions>`), 0o600)).To(Succeed())
	result, err := write(t, dir, model)
	g.Expect(err).NotTo(HaveOccurred())
	return result.Notes, read(t, dir, "worker_test.go")
}

func TestARefusedModelIsNamedWithItsLineAndRemedy(t *testing.T) {
	notes, _ := suiteFor(t, `<startEvent id="s"><timerEventDefinition><timeCycle>0 0 0 ? * * *</timeCycle></timerEventDefinition></startEvent>`)
	NewWithT(t).Expect(notes).To(ConsistOf(MatchRegexp(`^mend p.bpmn:2: .*7 parts.*; write a cycle`)))
}

func TestManyStubsThatDoNothingShareALoop(t *testing.T) {
	g, process := NewWithT(t), `<startEvent id="s"/>`
	for _, id := range []string{"a", "b", "c", "d"} {
		process += `<callActivity id="` + id + `" calledElement="elsewhere"/>`
	}
	_, suite := suiteFor(t, process)
	g.Expect(strings.Count(suite, "s.Stub(")).To(Equal(1))
	g.Expect(suite).To(MatchRegexp(`(?s)range \[\]string\{\s+ElementA, // called process elsewhere.*ElementD,.*s.Stub\(element,`))
}

func TestJavaScriptIsImportedOnlyForAScript(t *testing.T) {
	g := NewWithT(t)
	const script = `<scriptTask id="js" scriptFormat="JavaScript"><script>1</script></scriptTask>`
	_, suite := suiteFor(t, `<startEvent id="s"/>`+script)
	g.Expect(suite).To(ContainSubstring("fake/javascript"))
	_, suite = suiteFor(t, `<startEvent id="s"/><!--`+script+`-->`)
	g.Expect(suite).NotTo(ContainSubstring("fake/javascript"))
}

func TestAWaitBesideATimerStartIsWrittenInItsOwnUnit(t *testing.T) {
	for wait, literal := range map[string]string{"PT2H": "2 * time.Hour", "PT90M": "90 * time.Minute", "PT61S": "61 * time.Second"} {
		_, suite := suiteFor(t, `<startEvent id="s"><timerEventDefinition><timeDuration>P9D</timeDuration></timerEventDefinition></startEvent>
			<sequenceFlow id="f" sourceRef="s" targetRef="wait"/>
			<intermediateCatchEvent id="wait"><timerEventDefinition><timeDuration>`+wait+`</timeDuration></timerEventDefinition></intermediateCatchEvent>`)
		NewWithT(t).Expect(suite).To(ContainSubstring("s.Advance(" + literal + ")"))
	}
}

func TestAVariableThatOnlyAnErrorPathReadsIsSetForTheSweep(t *testing.T) {
	_, suite := suiteFor(t, `<startEvent id="s"/><sequenceFlow id="f" sourceRef="s" targetRef="work"/>
		<serviceTask id="work" camunda:type="external" camunda:topic="work"/>
		<boundaryEvent id="failed" attachedToRef="work"><errorEventDefinition camunda:errorMessageVariable="why"/></boundaryEvent>
		<sequenceFlow id="g" sourceRef="failed" targetRef="note"/>
		<serviceTask id="note" camunda:expression="${faults.toString()} ${why.trim()}"/>`)
	NewWithT(t).Expect(suite).To(ContainSubstring(`s.Start(ProcessP, engine.Vars{"faults": "example"})`))
}

func TestNothingIsOverwritten(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.WriteFile(filepath.Join(dir, "model.go"), []byte("mine"), 0o600)).To(Succeed())
	_, err := write(t, dir, "testdata/claim.bpmn")
	g.Expect(err).To(MatchError(ContainSubstring("model.go already exists")))
	g.Expect(os.ReadDir(dir)).To(HaveLen(1))
	g.Expect(read(t, dir, "model.go")).To(Equal("mine"))
}

func TestAnInterruptedSearchLeavesNothingBehind(t *testing.T) {
	g, root := NewWithT(t), t.TempDir()
	model, err := bpmnfile.Prepare(bpmnfile.File{Path: "claim.bpmn", Data: []byte(read(t, "testdata", "claim.bpmn"))})
	g.Expect(err).NotTo(HaveOccurred())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err = scaffold.Write(ctx, filepath.Join(root, "cmd", "worker"), []bpmnfile.Prepared{model}, func(int, int) { interrupt() })
	g.Expect(err).To(MatchError(context.Canceled))
	g.Expect(os.ReadDir(root)).To(BeEmpty())
}

func TestOnlyARequirementCountsAsHavingTaskrig(t *testing.T) {
	for line, want := range map[string]bool{
		"require " + scaffold.Module + " v0.0.0":       true,
		"require " + scaffold.Module + "-tools v0.0.0": false,
		"// try " + scaffold.Module:                    false,
	} {
		g, root := NewWithT(t), t.TempDir()
		g.Expect(os.WriteFile(filepath.Join(root, "go.mod"), []byte("module example.com/shop\n"+line+"\n"), 0o600)).To(Succeed())
		result, err := write(t, filepath.Join(root, "cmd", "worker"), "testdata/claim.bpmn")
		g.Expect(result, err).To(And(HaveField("InModule", true), HaveField("HasTaskrig", want)), line)
	}
}

// TestRealModelsRunOutsideTheCheckout builds one project for all the models, and runs its happy paths.
func TestRealModelsRunOutsideTheCheckout(t *testing.T) {
	models := os.Getenv("TASKRIG_MODELS")
	if models == "" {
		t.Skip("TASKRIG_MODELS names no directory of models")
	}
	g, dir := NewWithT(t), t.TempDir()
	result, err := write(t, dir, models, "testdata/odd-names.bpmn")
	g.Expect(err).NotTo(HaveOccurred())
	t.Log(strings.Join(result.Notes, "\n"))

	checkout, err := filepath.Abs("../..")
	g.Expect(err).NotTo(HaveOccurred())
	var output []byte
	for _, args := range [][]string{
		{"mod", "init", "example.com/worker"},
		{"mod", "edit", "-require", scaffold.Module + "@v0.0.0", "-replace", scaffold.Module + "=" + checkout},
		{"mod", "tidy"},
		{"vet"},
		{"test", "-ginkgo.no-color", "-ginkgo.skip", "every failure"},
	} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = dir
		output, err = command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
	}
	t.Logf("%s", regexp.MustCompile(`SUCCESS.*`).Find(output))
}
