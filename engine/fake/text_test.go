package fake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// The answers here are those of Camunda 7.24.

func TestOddTextIsAnsweredAsByCamunda(t *testing.T) {
	r := newRig(t, []string{topicTask})
	id := r.start("t", "")
	task, variable := "POST /external-task/"+r.fetch("t", time.Minute), "PUT /process-instance/"+id+"/variables/"
	for _, c := range []struct{ endpoint, body, want string }{
		{task + "/bpmnError", `{"workerId":"w","errorCode":" "}`, "Error Code is empty"},
		{task + "/bpmnError", `{"workerId":"w","errorCode":"a","errorMessage":"\t"}`, "Error Message is empty"},
		{"POST /task/x/bpmnError", `{"errorCode":" "}`, "errorCode is empty"},
		{"POST /task/x/bpmnEscalation", `{"escalationCode":" "}`, "escalationCode is empty"},
		{task + "/complete", " \n", "NullPointerException"},
		{task + "/complete", `{"a":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}", "StreamConstraintsException"},
		{variable + "a", `{"value":"` + strings.Repeat(`\ud83d`, 4000) + `"}`, "204 "},
		{variable + "a", `{"value":"` + strings.Repeat(`\ud83d`, 4001) + `"}`, "too long"},
		{"POST /external-task/fetchAndLock", `{"workerId":"w","topics":[{"topicName":"t"},{"topicName":"t","lockDuration":1}]}`, "200 []"},
		{variable + "a%2Fb", `{"value":1}`, "400 "},
	} {
		status, body := r.try(c.endpoint, c.body)
		r.contains(fmt.Sprintf("%s %.50s", c.endpoint, c.body), fmt.Sprint(status, " ", body), c.want)
	}
}

func TestAFailuresHalfSurrogates(t *testing.T) {
	r := newRig(t, []string{topicTask})
	r.start("t", "")
	task, kept := "/external-task/"+r.fetch("t", time.Minute), `\uDE00`+strings.Repeat("a", 664)
	r.do("POST "+task+"/failure", `{"workerId":"w","errorMessage":"`+kept+`😀","errorDetails":"é\ud83d😀"}`)
	r.contains("the task", r.do("GET "+task, ""), `"errorMessage":"`+kept+`\uD83D"`)
	r.equal("the details", r.do("GET "+task+"/errorDetails", ""), "é?😀")
}

func TestATextTooLongForItsColumnIsRefused(t *testing.T) {
	name, text := strings.Repeat("n", 256), strings.Repeat("t", 4001)
	for _, c := range []struct{ element, variable string }{
		{`<task id="` + name + `"/>`, `{}`},
		{`<task id="Task" name="` + name + `"/>`, `{}`},
		{`<userTask id="Task" camunda:candidateGroups="` + name + `"/>`, `{}`},
		{`<task id="Task"/>`, `{"type":"File","value":"","valueInfo":{"filename":"` + text + `"}}`},
		{`<task id="Task"/>`, `{"type":"Object","value":"1","valueInfo":{"serializationDataFormat":"application/json","objectTypeName":"` + text + `"}}`},
	} {
		r := newRig(t, []string{c.element})
		_, body := r.try("POST /process-definition/key/p/start", `{"variables":{"v":`+c.variable+`}}`)
		r.contains(fmt.Sprintf("%.40s %.20s", c.element, c.variable), body, `"code":10002`)
	}
}
