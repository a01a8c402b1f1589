package report

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// browser returns a headless browser that opens an address. These tests run
// only where TASKRIG_BROWSER names one, such as chromium.
func browser(t *testing.T, address string) *exec.Cmd {
	t.Helper()
	program := os.Getenv("TASKRIG_BROWSER")
	if program == "" {
		t.Skip("TASKRIG_BROWSER names no Chromium")
	}
	var flags []string
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium refuses root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, append(flags,
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--window-size=1400,900", "--user-data-dir="+t.TempDir(), "--dump-dom", address)...)
	command.WaitDelay = time.Second
	return command
}

const hostile = `</script><img src=x onerror=alert(1)>`

func writeLargeReport(t *testing.T, page string) {
	t.Helper()
	finding := order(hostile, "start charge?", Event{At: 90 * time.Minute, Kind: Incident, Element: "charge", Text: hostile})
	finding.Failed, finding.Failure, finding.Location = true, hostile, hostile
	finding.Case = &Case{Sweep: hostile, Task: "charge", Fault: hostile, Ending: "LOOP", Repeats: 2, Rerun: hostile}
	finding.Instances[0].Incidents, finding.Instances[0].Variables = []OpenIncident{{"charge", hostile}}, map[string]string{hostile: hostile}
	sound := order("sound case", "start charge ship ready __proto__", Event{Kind: LockExpired, Element: "__proto__"})
	sound.Case = &Case{Sweep: hostile, Task: "charge", Fault: "outage", Ending: "completed"}
	scenarios := []Scenario{sound, finding}
	for i := range 5000 {
		scenarios = append(scenarios, order(fmt.Sprintf("spec %04d", i), "start charge", Event{Kind: Retried, Element: "charge"}))
	}
	write(t, page, origin{"a", "1"}, scenarios...)
}

func TestBrowserShowsThePageFromDisk(t *testing.T) {
	page := newPage(t)
	command := browser(t, (&url.URL{Scheme: "file", Path: page}).String())
	writeLargeReport(t, page)
	dom, err := command.Output()
	shown, _, _ := strings.Cut(string(dom), `<script id="records"`)
	for _, want := range []string{">5,002</strong>", `<svg xmlns="http://www.w3.org/2000/svg" class="bpmn"`} {
		if err != nil || !strings.Contains(shown, want) {
			t.Errorf("the page does not show %s (error: %v)", want, err)
		}
	}
}

// TestBrowserUsesThePage runs testdata/viewer_test.js, which works the pages in a frame.
func TestBrowserUsesThePage(t *testing.T) {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	defer server.Close()
	command := browser(t, server.URL)

	page, verdict, done := newPage(t), make(chan string, 1), make(chan struct{})
	writeLargeReport(t, page)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// The image keeps the page loading, and so the browser open, until the verdict is in.
		fmt.Fprint(w, `<!doctype html><iframe width=1400 height=900></iframe><img src=/wait><script type=module src=/viewer_test.js></script>`)
	})
	mux.Handle("/viewer_test.js", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, page) })
	var loads atomic.Int32
	mux.HandleFunc("/live", func(w http.ResponseWriter, _ *http.Request) {
		visits := "start charge ship? ready __proto__?"
		if loads.Add(1) == 1 {
			visits = "start charge?"
		}
		content, _ := Live(nil, []Scenario{order("running", visits)})
		_, _ = w.Write(content)
	})
	mux.HandleFunc("/wait", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-done:
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("POST /verdict", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		verdict <- string(text)
		close(done)
	})

	if err := command.Run(); err != nil || len(verdict) == 0 {
		t.Fatalf("the browser gave no verdict (error: %v)", err)
	}
	if got := <-verdict; got != "ok" {
		t.Error(got)
	}
}
