// Package failuremodes holds a spec for each row of docs/failure-modes.md. They
// use the worker's default settings, and run on the fake or, with
// TASKRIG_ENGINE=camunda, on a real engine.
package failuremodes
