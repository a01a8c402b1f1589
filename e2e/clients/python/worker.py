"""A worker on the Python client. ../go/clients_test.go says what it must do."""

import json
import sys

from camunda.external_task.external_task_worker import ExternalTaskWorker, NoExternalTaskFound


def greet(task):
    name, case = task.get_variable("name"), task.get_business_key()
    if case == "unknown":
        return task.bpmn_error("unknown-name", f"no {name}")
    if case == "broken" or case == "flaky" and case not in failed:
        failed.add(case)
        return task.failure("it broke", "at length", max_retries=int(case == "flaky"), retry_timeout=0)
    return task.complete({
        "greeting": f"{task.get_extension_property('salutation')}, {name}",
        "total": len(json.loads(task.get_variable("order"))["items"]) + task.get_variable("count"),
    })


failed = set()
config = {"asyncResponseTimeout": 5000, "includeExtensionProperties": True, "deserializeValues": False}
worker = ExternalTaskWorker("python", sys.argv[1], config)
while True:  # as subscribe does, but an error ends the process
    try:
        worker.fetch_and_execute(["python"], greet)
    except NoExternalTaskFound:
        pass
