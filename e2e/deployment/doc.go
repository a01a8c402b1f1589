// Package deployment proves that the fake answers a deployment as real Camunda
// does: its test sends both the same models, whole and damaged.
package deployment
