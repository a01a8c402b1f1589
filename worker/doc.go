// Package worker runs handlers for Camunda 7 external tasks. Whatever goes
// wrong, a task ends completed, in a caught BPMN error or in an incident, and a
// handler is not run again when only its report failed.
//
// A [Handler] holds business logic only. What it returns decides the outcome:
//
//	nil                 completes the task
//	[BPMNError]         takes the model's error path
//	[Incident]          calls an operator at once
//	[Retry]             fails with retries and a wait of its own choice
//	any error, a panic  follows the retry cycle, and ends in an incident
//
// The retry cycle is the task's RETRY_CONFIG extension property, else the
// topic's [Retries], else the worker's, else R3/PT5M.
package worker
