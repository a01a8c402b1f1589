// Package soak runs worker processes on the wall clock, kills them at random and
// disturbs their traffic. TASKRIG_SOAK gives the number of tasks, and
// TASKRIG_ENGINE the engine:
//
//	TASKRIG_SOAK=5000 TASKRIG_ENGINE=camunda go test ./e2e/soak -v -timeout 30m
package soak
