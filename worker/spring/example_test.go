package spring_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/taskrig/taskrig/worker"
	"github.com/taskrig/taskrig/worker/spring"
)

func ExampleLoad() {
	config, err := spring.Load("testdata/application.yaml")
	if err != nil {
		log.Fatal(err)
	}
	w := worker.New(config.Client(), config.Options...)

	fmt.Println(config.BaseURL, w.Health().Status)
	// Output: http://localhost:8080/engine-rest stopped
}

func ExampleRead_unknownKey() {
	_, err := spring.Read(strings.NewReader("camunda.bpm.client.lock-duraton: 20000"))
	fmt.Println(err)
	// Output: line 1: camunda.bpm.client.lock-duraton: unknown key; did you mean "lock-duration"?
}
