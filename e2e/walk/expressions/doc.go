// Package expressions holds the tests that prove that the fake evaluates
// expressions, scripts and timers as Camunda does.
//
// TestRecorded replays real answers from testdata and needs only Go. TestLive
// asks both engines about fresh random cases:
//
//	TASKRIG_ENGINE=camunda go test ./e2e/walk/expressions -run Live -v -args -seed 7 -cases 5000
//
// With -record it rewrites the recorded answers. With -url it uses, and stops the
// clock of, an engine that is already running without its job executor.
package expressions
