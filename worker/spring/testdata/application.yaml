camunda.bpm.client:
  base-url: ${MAIL_ENGINE_URL:http://localhost:8080/engine-rest}
  max-tasks: 8
  basic-auth:
    username: mailer
    password: ${MAIL_ENGINE_PASSWORD:demo}
  subscriptions:
    send-mail:
      include-extension-properties: true
      variable-names: recipient, content
de.viadee.bpm.camunda.external-task.retry-config:
  default-behavior: PT5M,PT30M,PT1H
