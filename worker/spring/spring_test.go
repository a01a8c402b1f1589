package spring_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/jarcoal/httpmock"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
	"github.com/taskrig/taskrig/worker/spring"
)

// traffic is what a configured worker sends when its one task fails.
type traffic struct{ url, login, poll, failure string }

func run(t *testing.T, yaml, topic string) (seen traffic) {
	config, err := spring.Read(strings.NewReader(yaml))
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		tasks := `[{"id":"1","topicName":"` + topic + `","extensionProperties":{"CYCLE":"R7/PT1S"}}]`
		transport := httpmock.NewMockTransport()
		transport.RegisterNoResponder(func(r *http.Request) (*http.Response, error) {
			body, _ := io.ReadAll(r.Body)
			switch {
			case strings.HasSuffix(r.URL.Path, "/failure"):
				seen.failure = string(body)
			case strings.Contains(string(body), "asyncResponseTimeout"):
				user, password, _ := r.BasicAuth()
				seen.url, seen.login, seen.poll = r.URL.String(), user+":"+password, string(body)
				<-r.Context().Done()
			case strings.HasSuffix(r.URL.Path, "/fetchAndLock"):
				defer func() { tasks = "[]" }()
				return httpmock.NewStringResponse(http.StatusOK, tasks), nil
			}
			return httpmock.NewStringResponse(http.StatusNoContent, ""), nil
		})
		w := worker.New(config.Client(engine.HTTPClient(&http.Client{Transport: transport})),
			append(config.Options, worker.Logger(slog.New(slog.DiscardHandler)))...)
		w.Handle(topic, func(context.Context, *worker.Task) error { return errors.New("down") })
		go func() { NewWithT(t).Expect(w.Run(t.Context())).To(Succeed()) }()
		synctest.Wait()
	})
	return seen
}

func TestSettingsReachTheEngine(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("ENGINE_PASSWORD", "p${a}ss")
	seen := run(t, "\ufeff"+strings.ReplaceAll(`
server.port: 0
app.host: camunda.test
camunda:
  bpm.client:
    baseUrl: http://${app.host}:${ENGINE_PORT:${OTHER_PORT:8080}}/engine-rest
    worker_id: mailer-1
    max-tasks: 3
    lock-duration: 10_000
    async-response-timeout: "5000"
    use-priority: false
    order-by-create-time: ASC
    disable-backoff-strategy: true
    basic-auth: {username: "007", password: "${ENGINE_PASSWORD}"}
    subscriptions:
      other: &common
        lock-duration: 1000
        tenant-id-in: [a, b]
      idle:
      "[mail.Send]":
        lock-duration: 20000
        <<: *common
        include-extension-properties: true
        variable-names: recipient, content
        local-variables: yes
        business-key: b-1
        process-definition-key: mail
        process-definition-version-tag: 1.10
        process-variables: {count: 5, vipCustomer: true, code: "5"}
de.viadee.bpm.camunda.external-task.retry-config.default-behavior: PT1M, PT2M
`, "\n", "\r\n"), "mail.Send")
	g.Expect(seen.url).To(Equal("http://camunda.test:8080/engine-rest/external-task/fetchAndLock"))
	g.Expect(seen.login).To(Equal("007:p${a}ss"))
	g.Expect(seen.poll).To(Or(ContainSubstring(`"maxTasks":3`), ContainSubstring(`"maxTasks":2`)), "one slot may be in use")
	g.Expect(strings.Replace(seen.poll, `"maxTasks":2`, `"maxTasks":3`, 1)).To(MatchJSON(`{
		"workerId":"mailer-1","maxTasks":3,"asyncResponseTimeout":5000,"sorting":[{"sortBy":"createTime","sortOrder":"asc"}],
		"topics":[{"topicName":"mail.Send","lockDuration":20000,"includeExtensionProperties":true,"localVariables":true,
			"variables":["recipient","content","taskrigUnreportedRuns"],"tenantIdIn":["a","b"],"businessKey":"b-1",
			"processDefinitionKeyIn":["mail"],"processDefinitionVersionTag":"1.10",
			"processVariables":{"count":5,"vipCustomer":true,"code":"5"}}]}`))
	g.Expect(seen.failure).To(And(ContainSubstring(`"retries":2`), ContainSubstring(`"retryTimeout":60000`)))
}

func TestIdentifierNamesTheRetryProperty(t *testing.T) {
	seen := run(t, `
camunda.bpm.client.base-url: http://camunda.test
de: {viadee: {bpm: {camunda: {external-task: {retry-config: {identifier: CYCLE}}}}}}`, "mail")
	NewWithT(t).Expect(seen.failure).To(ContainSubstring(`"retries":7`))
}

func TestProfilesChooseDocuments(t *testing.T) {
	const yaml = `
spring.profiles:
#  active: dev
camunda.bpm.client.base-url: http://plain
---
spring.config.activate.on-profile: prod, staging
camunda.bpm.client.base-url: http://prod
---
spring.profiles: "!default"
camunda.bpm.client.max-tasks: 2
---
`
	for profiles, want := range map[string]string{"default": "http://plain 0", "eu,prod": "http://prod 1", "dev": "http://plain 1"} {
		t.Setenv("SPRING_PROFILES_ACTIVE", profiles)
		config, err := spring.Read(strings.NewReader(yaml))
		if got := fmt.Sprint(config.BaseURL, " ", len(config.Options)); err != nil || got != want {
			t.Errorf("profiles %s: got %s, %v; want %s", profiles, got, err, want)
		}
	}
}

func TestProfileExpressionsGroupsAndPlatforms(t *testing.T) {
	t.Setenv("SPRING_PROFILES_ACTIVE", "live")
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for condition, want := range map[string]string{
		"on-profile: prod & eu-west":       "chosen",
		"on-profile: prod & !eu-west":      "",
		"on-profile: (dev | audit) & live": "chosen",
		"on-profile: default":              "",
		"on-cloud-platform: kubernetes":    "",
	} {
		config, err := spring.Read(strings.NewReader(`
camunda.bpm.client.base-url: chosen
spring.config.activate.` + condition + `
---
spring.profiles: {include: audit, group: {live: [prod], prod: "eu-west, live"}}`))
		if err != nil || config.BaseURL != want {
			t.Errorf("%s: got %q, %v; want %q", condition, config.BaseURL, err, want)
		}
	}
}

func TestLoadReadsTheFilesOfActiveProfiles(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for name, yaml := range map[string]string{
		"application.yaml":      "spring.profiles.active: cloud, prod, absent\ncamunda.bpm.client.baseUrl: ${TASKRIG_NOT_SET}",
		"application-cloud.yml": "camunda.bpm.client.base-url: http://cloud",
		"application-prod.yaml": "camunda.bpm.client.base-url: http://prod",
		"application-dev.yaml":  "\ncamunda.bpm.client.nonsense: 1",
	} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(yaml), 0o600)).To(Succeed())
	}
	g.Expect(spring.Load(filepath.Join(dir, "application.yaml"))).To(HaveField("BaseURL", "http://prod"))
	t.Setenv("SPRING_PROFILES_ACTIVE", "dev")
	_, err := spring.Load(filepath.Join(dir, "application.yaml"))
	g.Expect(err).To(MatchError(ContainSubstring("application-dev.yaml line 2: camunda.bpm.client.nonsense: unknown key")))
}

func TestTheEnvironmentOverridesTheFile(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("CAMUNDA_BPM_CLIENT_BASEURL", "http://prod.test")
	t.Setenv("CAMUNDA_BPM_CLIENT_BASIC_AUTH_PASSWORD", "p${a}ss")
	t.Setenv("CAMUNDA_BPM_CLIENT_SUBSCRIPTIONS_SENDMAIL_LOCKDURATION", "7000")
	seen := run(t, `
camunda.bpm.client:
  base-url: http://localhost
  max-tasks: ${TASKRIG_NOT_SET:}
  basic-auth.username: demo
  subscriptions.send-mail:
    lockDuration: 1000
    variable-names[0]: a
    variable-names[1]: b`, "send-mail")
	g.Expect(seen.url).To(HavePrefix("http://prod.test/"))
	g.Expect(seen.login).To(Equal("demo:p${a}ss"))
	g.Expect(seen.poll).To(ContainSubstring(`"lockDuration":7000,"variables":["a","b",`))

	t.Setenv("CAMUNDA_BPM_CLIENT_MAXTASKS", "many")
	_, err := spring.Read(strings.NewReader(""))
	g.Expect(err).To(MatchError(HavePrefix("$CAMUNDA_BPM_CLIENT_MAXTASKS: camunda.bpm.client.max-tasks: expected a whole number")))
}

func TestErrorsNameTheKeyAndNoValue(t *testing.T) {
	const client, retry = "camunda.bpm.client.", "de.viadee.bpm.camunda.external-task.retry-config."
	for yaml, want := range map[string]string{
		client + "password: s3cret":                         client + "password: unknown key",
		client + "nonsense:":                                client + "nonsense: unknown key",
		client + "subscriptions.a.lock-duraton: 1":          `did you mean "lock-duration"?`,
		client + "subscriptions.a: s3cret":                  "expected keys below it",
		client + "subscriptions: [{topic: a}]":              "unknown key",
		client + "basic-auth: s3cret":                       "expected keys below it",
		client + "max-tasks: s3cret":                        "max-tasks: expected a whole number",
		client + "lock-duration: 20s":                       "with no unit",
		client + "use-priority: s3cret":                     "expected true or false",
		client + "base-url: [a, b]":                         "not a list",
		client + "base-url: ${TASKRIG_NOT_SET}":             "${TASKRIG_NOT_SET} is not set",
		client + "base-url: ${camunda.bpm.client.base-url}": "refer to themselves",
		client + "date-format: yyyy":                        "only yyyy-MM-dd",
		retry + "default-behaviour: R3/PT5M":                `did you mean "default-behavior"?`,
		retry + "default-behavior: R3/PT3D":                 "write P3D",
		"a: 1\n" + client + "x: 1\n" + client + "y: 1":      " more\nline 3: " + client + "y: unknown key; there are ",
		"a: &a {b: *a}":                                     "check its aliases",
		"spring.profiles: a &":                              "cannot read the profile expression",
		"a: [":                                              "line 1",
		strings.Repeat("#", 1<<20+1):                        "larger than 1 MiB",
	} {
		_, err := spring.Read(strings.NewReader(yaml))
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("s3cret")))), "%.80s", yaml)
	}
}

func TestAPrintedConfigHoldsNoPassword(t *testing.T) {
	g := NewWithT(t)
	config, err := spring.Read(strings.NewReader("camunda.bpm.client.basic-auth.password: s3cret"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fmt.Sprintf("%#v", config)).NotTo(ContainSubstring("s3cret"))
}

func FuzzRead(f *testing.F) {
	f.Add("camunda.bpm.client: {subscriptions: {a: &x {process-variables: {b: '${c:d}'}}, e: {<<: [*x]}}}\n---\n- a")
	f.Fuzz(func(t *testing.T, yaml string) {
		if config, err := spring.Read(strings.NewReader(yaml)); err != nil && config.Options != nil {
			t.Errorf("options beside the error %v", err)
		}
	})
}
