// A worker on Camunda's JavaScript client. ../go/clients_test.go says what it must do.
import { Client, Variables } from "camunda-external-task-client-js";

const client = new Client({ baseUrl: process.argv[2], workerId: "javascript", interval: 10, asyncResponseTimeout: 5000 });
for (const event of ["poll", "complete", "handleFailure", "handleBpmnError", "extendLock"]) {
  client.on(`${event}:error`, (...details) => {
    console.error(event, ...details);
    process.exit(1);
  });
}

client.subscribe("javascript", { includeExtensionProperties: true }, async ({ task, taskService }) => {
  const name = task.variables.get("name");
  if (task.businessKey === "unknown") {
    return taskService.handleBpmnError(task, "unknown-name", `no ${name}`);
  }
  if (task.businessKey === "broken" || (task.businessKey === "flaky" && task.retries === null)) {
    const retries = task.businessKey === "flaky" ? 1 : 0;
    return taskService.handleFailure(task, { errorMessage: "it broke", errorDetails: "at length", retries, retryTimeout: 0 });
  }
  await taskService.extendLock(task, 60000);
  const result = new Variables()
    .set("greeting", `${task.extensionProperties.salutation}, ${name}`)
    .set("total", task.variables.get("order").items.length + task.variables.get("count"));
  await taskService.complete(task, result);
});
