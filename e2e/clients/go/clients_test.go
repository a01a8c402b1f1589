// Package clients holds `taskrig serve` to other people's clients, unmodified. ../run starts it.
package clients

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	camunda "github.com/citilinkru/camunda-client-go/v3"
)

// Each worker greets the variable name, adds count to the number of items in
// the Json variable order, and acts on the business key as these cases say.
var cases = []struct{ businessKey, ending string }{
	{"fine", "COMPLETED greeting=Grüß Gott, Zoë 😀 total=42"},
	{"flaky", "COMPLETED greeting=Grüß Gott, Zoë 😀 total=42"}, // fails once
	{"unknown", "COMPLETED reason=no Zoë 😀"},                  // throws a BPMN error
	{"broken", "out of retries: it broke"},
}

func TestWorkers(t *testing.T) {
	url := serve(t)
	client := camunda.NewClient(camunda.ClientOptions{EndpointUrl: url, Timeout: 30 * time.Second})
	model := must(os.Open("../greeting.bpmn"))
	must(client.Deployment.Create(camunda.ReqDeploymentCreate{DeploymentName: "clients", Resources: map[string]any{"greeting.bpmn": model}}))

	workers := map[string]func(*testing.T){
		"javascript": func(t *testing.T) { start(t, exec.Command("node", "../javascript/worker.js", url)) },
		"python":     func(t *testing.T) { start(t, exec.Command("python3", "../python/worker.py", url)) },
		"go":         func(t *testing.T) { startGoWorker(t, client) },
	}
	for name, startWorker := range workers {
		t.Run(name, func(t *testing.T) {
			startWorker(t)
			for _, c := range cases { // one by one, so that the later ones reach a parked poll
				instance := must(client.ProcessDefinition.StartInstance(camunda.QueryProcessDefinitionBy{Key: new("greeting")}, camunda.ReqStartInstance{
					BusinessKey: &c.businessKey,
					Variables: &map[string]camunda.Variable{
						"client": {Type: "String", Value: name},
						"name":   {Type: "String", Value: "Zoë 😀"},
						"count":  {Type: "Integer", Value: 40},
						"order":  {Type: "Json", Value: `{"items": ["tea", "cake"]}`},
					},
				}))
				if got := awaitEnding(client, instance.Id); got != c.ending {
					t.Errorf("%s: %s, want %s", c.businessKey, got, c.ending)
				}
			}
		})
	}
}

func awaitEnding(client *camunda.Client, id string) string {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if stuck := must(client.ExternalTask.GetList(map[string]string{"processInstanceId": id, "noRetriesLeft": "true"})); len(stuck) > 0 {
			return "out of retries: " + stuck[0].ErrorMessage
		}
		ending := must(client.History.GetProcessInstance(id)).State
		if ending == "ACTIVE" {
			continue
		}
		for _, v := range must(client.History.GetVariableInstanceList(map[string]string{
			"processInstanceId": id, "variableNameIn": "greeting,total,reason", "sortBy": "variableName", "sortOrder": "asc",
		})) {
			ending += fmt.Sprintf(" %s=%v", v.Name, v.Value)
		}
		return ending
	}
	return "still active"
}

// serve starts the command on a free port, and returns its REST API's address.
func serve(t *testing.T) string {
	command := exec.Command("taskrig", "serve", "--listen", "127.0.0.1:0")
	output := must(command.StdoutPipe())
	start(t, command)
	words := strings.Fields(must(bufio.NewReader(output).ReadString('\n')))
	return words[len(words)-1]
}

// start runs a process until the test ends.
func start(t *testing.T, command *exec.Cmd) {
	command.Stderr = t.Output()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // reports the kill
		if command.ProcessState.Exited() {
			t.Errorf("%s ended by itself: %s", command, command.ProcessState)
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
