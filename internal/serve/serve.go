// Package serve puts the fake engine on a socket for workers in any language,
// with faults, stubs and a live view under /taskrig.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/engine/fake"
	"github.com/taskrig/taskrig/internal/faults"
	"github.com/taskrig/taskrig/internal/wire"
)

// Config sets up a [Server].
type Config struct {
	Manual bool     // the clock stands still and no job runs by itself
	Hosts  []string // names by which clients may address the server, beside local ones
	Log    *log.Logger
}

// A Server is an engine with its controls.
type Server struct {
	config   Config
	engine   *fake.Engine
	client   *engine.Client // reaches the engine past the faults
	journal  *journal
	faults   *faultList
	controls http.Handler
	stop     context.CancelFunc
}

// New returns a server with nothing deployed. The caller must close it.
func New(config Config) *Server {
	options := []fake.Option{fake.OnUnsupported(func(err error) { config.Log.Print(explain(err)) })}
	if config.Manual {
		options = append(options, fake.Manual(time.Now().Truncate(time.Second)))
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{config: config, engine: fake.New(options...), stop: stop}
	s.client = engine.NewClient(fake.URL, engine.HTTPClient(&http.Client{Transport: s.engine}))
	s.journal = newJournal(wire.Engine{RoundTripper: s.engine}, s.engine.Now, config.Log)
	s.faults = &faultList{injector: faults.New(ctx, s.journal, s.journal), checkTarget: s.checkTarget}
	s.controls = s.routes()
	return s
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/taskrig/", http.StatusFound))
	mux.Handle("GET /taskrig/{$}", control(s.showLive))
	mux.Handle("/taskrig/clock", s.engine)
	mux.Handle("GET /taskrig/faults", control(s.faults.list))
	mux.Handle("POST /taskrig/faults", control(s.faults.add))
	mux.Handle("DELETE /taskrig/faults", control(s.faults.clear))
	mux.Handle("PUT /taskrig/stubs/{name...}", control(s.putStub))
	mux.HandleFunc("/", listRoutes)
	return mux
}

func listRoutes(w http.ResponseWriter, r *http.Request) {
	refuse(w, http.StatusNotFound, fmt.Errorf("there is no %s %s. Camunda's REST API is under /engine-rest; the rest is "+
		"GET /taskrig/, PUT /taskrig/clock, POST, GET or DELETE /taskrig/faults, and PUT /taskrig/stubs/{name}", r.Method, r.URL.EscapedPath()))
}

// ServeHTTP answers Camunda's REST API under /engine-rest, and the controls.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := admit(r, s.config.Hosts); err != nil {
		s.config.Log.Print("refused a request: ", err) // many clients show no more than the status
		refuse(w, http.StatusForbidden, err)
		return
	}
	switch {
	case !strings.HasPrefix(r.URL.Path, "/engine-rest"):
		s.controls.ServeHTTP(w, r)
	case isWorkersCall(r):
		s.faults.pass(w, r)
	default:
		// A File variable may hold a page, which must not run with this origin.
		w.Header().Set("Content-Security-Policy", "sandbox")
		s.engine.ServeHTTP(w, r)
	}
}

func isWorkersCall(r *http.Request) bool {
	path := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/engine-rest"), "/engine/default")
	return r.Method == http.MethodPost && strings.HasPrefix(path, "/external-task/") && path != "/external-task/count"
}

// Serve answers on the listener until ctx ends, and then closes the server.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          s.config.Log,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		s.Close()
		return err
	case <-ctx.Done():
	}
	s.Close()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// Close answers the parked polls and ends whatever a fault holds up.
func (s *Server) Close() {
	s.stop()
	s.engine.Close()
}
