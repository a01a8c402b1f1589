package check_test

import (
	"os"

	"github.com/taskrig/taskrig/internal/bpmnfile"
	"github.com/taskrig/taskrig/internal/check"
)

func ExampleReport_WriteText() {
	files := []bpmnfile.File{model(
		task("t", property("RETRY_CONFIG", "PT5M,PT30M")+throwOne, `name="Send mail"`) + boundary("t", catchOne) + "\n" +
			task("archive", property("RETRYCONFIG", "R5/PT1M")))}
	_ = check.Files(files, check.Options{}).WriteText(os.Stdout, false)
	// Output:
	// m.bpmn
	//   t "Send mail", line 4
	//     topic     mail
	//     retries   2 retries, after 5 minutes, then 30 minutes (RETRY_CONFIG PT5M,PT30M)
	//     incident  35 minutes after the first failure
	//     caught    "one" at b
	//     throws    "one" when ${result == 'bad'}
	//   archive, line 6
	//     topic     mail
	//     retries   3 retries, 5 minutes apart (default R3/PT5M)
	//     incident  15 minutes after the first failure
	//     caught    no BPMN error
	//
	// m.bpmn:6: warning: archive: the worker reads RETRY_CONFIG, not "RETRYCONFIG", so this task gets the default retries [property-name]
	//     remedy: rename the property to RETRY_CONFIG
	//
	// 1 file, 2 external tasks: 0 errors, 1 warning, 0 notes
}

func ExampleReport_WriteJSON() {
	files := []bpmnfile.File{model(task("t", jobCycle) + boundary("t", catchOne))}
	_ = check.Files(files, check.Options{}).WriteJSON(os.Stdout)
	// Output:
	// {
	//   "files": [
	//     {
	//       "path": "m.bpmn",
	//       "tasks": [
	//         {
	//           "process": "p",
	//           "element": "t",
	//           "name": "",
	//           "line": 4,
	//           "topic": "mail",
	//           "retries": {
	//             "cycle": "R3/PT5M",
	//             "source": "default",
	//             "count": 3,
	//             "schedule": "3 retries, 5 minutes apart",
	//             "incidentAfter": "15 minutes after the first failure",
	//             "incidentAfterSeconds": 900
	//           },
	//           "catches": [
	//             {
	//               "code": "one",
	//               "element": "b",
	//               "process": "p"
	//             }
	//           ],
	//           "throws": []
	//         }
	//       ],
	//       "findings": [
	//         {
	//           "file": "m.bpmn",
	//           "line": 4,
	//           "element": "t",
	//           "severity": "warning",
	//           "rule": "job-retry-cycle",
	//           "message": "failedJobRetryTimeCycle does not govern the retries of an external task",
	//           "remedy": "put the task's cycle in an extension property named RETRY_CONFIG"
	//         }
	//       ]
	//     }
	//   ],
	//   "errors": 0,
	//   "warnings": 1,
	//   "notes": 0
	// }
}
