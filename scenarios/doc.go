// Package scenarios tests Camunda 7 external-task workers together with their
// BPMN models, in virtual time.
//
// [New] gives a spec an engine of its own, in memory unless the suite chooses a
// real one through package e2e. The spec wires its production worker to it,
// takes steps, and asserts with Gomega matchers. Every step returns once the
// engine and the workers are idle, so nothing needs Eventually or a sleep.
//
// [Scenario.Inject] breaks one thing on purpose. [Sweep] breaks each thing in
// turn, and [Simulate] many at random.
//
// The package works under go test and under Ginkgo, and links neither Ginkgo
// nor testcontainers.
package scenarios
