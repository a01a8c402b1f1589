package wire_test

import (
	"io"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/internal/wire"
)

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

type hook struct{}

func (hook) Kill() {}

// fetch sends a client's fetch over the wire to an engine that answers with content.
func fetch(t *testing.T, h wire.Hook, content string) (*wire.Answer, []engine.ExternalTask, error) {
	var answer *wire.Answer
	fixed := wire.Engine{RoundTripper: transport(func(r *http.Request) (*http.Response, error) { return wire.Respond(r, http.StatusOK, content), nil })}
	client := engine.NewClient("http://engine.invalid", engine.HTTPClient(&http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		call, err := wire.Read(r, h)
		if err == nil {
			answer, err = fixed.Send(call)
		}
		if err != nil {
			t.Fatal(err)
		}
		return answer.Response, nil
	})}))
	tasks, err := client.FetchAndLock(t.Context(), engine.Fetch{MaxTasks: 1})
	return answer, tasks, err
}

func TestOurOwnClientTakesTheTasksAsTheWireDecodedThem(t *testing.T) {
	const content = `[{"id":"1","topicName":"t","activityId":"A","executionId":"2","processInstanceId":"3","processDefinitionId":"p:1:4",
		"processDefinitionKey":"p","workerId":"w","lockExpirationTime":"2030-01-01T00:00:00.000+0000","variables":{"n":{"type":"Long","value":7}}}]`
	g := NewWithT(t)
	foreign, want, err := fetch(t, nil, content)
	g.Expect(want, err).To(HaveLen(1))
	hooked, got, err := fetch(t, hook{}, content)
	g.Expect(got, err).To(Equal(want))
	g.Expect(hooked.Tasks).To(Equal(foreign.Tasks))
	g.Expect(io.ReadAll(hooked.Response.Body)).To(BeEquivalentTo(content), "the body is left unread")
}

func TestAForeignWorkerGetsADateThatCannotBeRead(t *testing.T) {
	answer, _, _ := fetch(t, nil, `[{"id":"1","lockExpirationTime":"287456-10-12T08:59:00.991+0000"}]`)
	NewWithT(t).Expect(answer.Tasks).To(Equal([]wire.Task{{ID: "1"}}))
}
