package report

import (
	_ "embed"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

//go:embed testdata/everything.bpmn
var everythingModel []byte

// An element or a flow that history never shows would put a floor of 100 out of reach.
func TestEveryKindOfElementCanBeCovered(t *testing.T) {
	g, ctx, server := NewWithT(t), t.Context(), fake.New()
	defer server.Close()
	client := engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: server}))
	source := Source{"everything.bpmn", everythingModel}
	g.Expect(client.Deploy(ctx, engine.Deployment{Resources: []engine.Resource{{Name: source.Name, Content: source.XML}}})).NotTo(BeZero())
	started, err := client.Start(ctx, engine.Start{Key: "reportEverything", Variables: engine.Vars{
		"list": []int{1}, "text": "a", "file": engine.File{Name: "a.pdf", Data: []byte("x")},
	}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(client.SendMessage(ctx, engine.Message{Name: "go", ProcessInstanceID: started.ID})).To(HaveLen(1))

	historic, err := client.HistoricInstance(ctx, started.ID)
	g.Expect(err).NotTo(HaveOccurred())
	instance, err := ReadInstance(ctx, client, historic)
	g.Expect(instance.Variables, err).To(Equal(map[string]string{"list": "[1]", "text": `"a"`, "file": "(File a.pdf)"}))
	page := write(t, newPage(t), origin{"a", "1"}, Scenario{Models: []Source{source}, Instances: []Instance{instance}})
	g.Expect(measure(recordsOf(t, page))).To(Equal(Coverage{Scenarios: 1, Elements: Share{Total: 19}, Flows: Share{Total: 14}}))
}
