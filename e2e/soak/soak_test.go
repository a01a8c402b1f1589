package soak_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/testcontainers/testcontainers-go"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
)

const (
	processes        = 3
	tasksPerInstance = 5 // four in parallel, then one after their join
	startInterval    = 100 * time.Millisecond

	// A task may wait out a lock and a long poll several times over.
	patience = 10 * time.Minute
)

func TestMain(m *testing.M) {
	if url := os.Getenv(childURL); url != "" {
		runChild(url, os.Getenv(childJournal))
		return
	}
	m.Run()
}

func TestSoak(t *testing.T) {
	if os.Getenv("TASKRIG_SOAK") == "" {
		t.Skip("set TASKRIG_SOAK to a number of tasks")
	}
	g := NewWithT(t)
	tasks, err := strconv.Atoi(os.Getenv("TASKRIG_SOAK"))
	g.Expect(tasks, err).To(BeNumerically(">=", tasksPerInstance), "TASKRIG_SOAK")
	instances := tasks / tasksPerInstance

	url := startEngine(t)
	client := engine.NewClient(url)
	definitionID := deploy(t, client)
	proxy := startProxy(t, url)
	journalPath := filepath.Join(t.TempDir(), "journal")
	fleet := startFleet(t, proxy.url, journalPath)

	began := time.Now()
	for range instances {
		g.Expect(client.Start(t.Context(), engine.Start{DefinitionID: definitionID})).Error().NotTo(HaveOccurred())
		time.Sleep(startInterval)
		fleet.killAtRandom()
	}
	g.Eventually(func() ([]engine.ProcessInstance, error) {
		return client.ProcessInstances(t.Context(), engine.InstanceFilter{DefinitionID: definitionID})
	}, patience, time.Second).Should(BeEmpty(), "instances that have not ended")
	took := time.Since(began)
	fleet.stop()

	history, err := client.HistoricInstances(t.Context(), definitionID)
	g.Expect(history, err).To(And(HaveLen(instances), HaveEach(HaveField("State", engine.Completed))))
	journal := readJournal(t, journalPath)
	g.Expect(journal.runs).To(HaveLen(instances*tasksPerInstance), "tasks that ran")
	g.Expect(journal.failures).To(BeZero(), "failures and incidents")
	repeats, most := journal.checkRepeats(t, fleet.killed)

	t.Logf("%d tasks in %v; %d kills; %d repeated runs, at most %d runs of one task; %d resent reports",
		len(journal.runs), took.Round(time.Second), len(fleet.killed), repeats, most, journal.resends)
	t.Log(proxy)
}

func startEngine(t *testing.T) (url string) {
	g := NewWithT(t)
	image, err := e2e.ChosenImage()
	g.Expect(err).NotTo(HaveOccurred())
	if image == "" {
		e := fake.New()
		server := httptest.NewServer(e)
		t.Cleanup(func() { e.Close(); server.Close() })
		return server.URL + "/engine-rest"
	}
	container, err := e2e.Run(t.Context(), image)
	testcontainers.CleanupContainer(t, container)
	g.Expect(err).NotTo(HaveOccurred())
	url, err = container.URL(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	return url
}

func deploy(t *testing.T, client *engine.Client) (definitionID string) {
	g := NewWithT(t)
	model, err := os.ReadFile("../../worker/testdata/join.bpmn")
	g.Expect(err).NotTo(HaveOccurred())
	deployed, err := client.Deploy(t.Context(), engine.Deployment{Resources: []engine.Resource{{Name: "join.bpmn", Content: model}}})
	g.Expect(deployed.Definitions, err).To(HaveLen(1))
	for id := range deployed.Definitions {
		definitionID = id
	}
	return definitionID
}
