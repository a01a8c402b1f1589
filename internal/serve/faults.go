package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/taskrig/taskrig/internal/faults"
)

// A faultList is the faults that were armed over HTTP.
type faultList struct {
	injector    *faults.Injector
	checkTarget func(ctx context.Context, target string) error

	mutex sync.Mutex
	armed []faultRequest
}

type faultRequest struct {
	Fault    faults.Kind `json:"fault"`
	Target   string      `json:"target"`
	Nth      int         `json:"nth,omitzero"`
	Every    bool        `json:"every,omitzero"`
	For      duration    `json:"for,omitzero"`
	Duration duration    `json:"duration,omitzero"`
	Code     string      `json:"code,omitzero"`
}

func (r faultRequest) fault() (faults.Fault, error) {
	f := faults.Fault{
		Kind: r.Fault, Target: r.Target, Nth: r.Nth, Every: r.Every,
		For: time.Duration(r.For), Duration: time.Duration(r.Duration), Code: r.Code,
	}
	switch {
	case !slices.Contains(faults.WireKinds, f.Kind):
		return f, fmt.Errorf("%q is not a fault that works over HTTP; these are: %v", f.Kind, faults.WireKinds)
	case f.Duration != 0 && !f.Kind.Timed():
		return f, fmt.Errorf(`%s takes no "duration"; "for" keeps it striking`, f.Kind)
	case f.Code != "" && f.Kind != faults.BPMNError:
		return f, fmt.Errorf(`%s takes no "code"`, f.Kind)
	}
	return f, f.Validate()
}

// A duration is written as in "1m30s".
type duration time.Duration

func (d duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func (l *faultList) add(w http.ResponseWriter, r *http.Request) error {
	var f faultRequest
	if err := readJSON(r, &f, `{"fault":"outage","target":"send-mail","duration":"30s"}`); err != nil {
		return err
	}
	fault, err := f.fault()
	if err != nil {
		return err
	}
	if err := l.checkTarget(r.Context(), f.Target); err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err := l.injector.Add(fault); err != nil {
		return err
	}
	l.armed = append(l.armed, f)
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (l *faultList) list(w http.ResponseWriter, _ *http.Request) error {
	l.mutex.Lock()
	armed := slices.Clone(l.armed)
	l.mutex.Unlock()
	writeJSON(w, http.StatusOK, armed)
	return nil
}

func (l *faultList) clear(w http.ResponseWriter, _ *http.Request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.injector.Clear()
	l.armed = nil
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// pass sends a worker's request through the faults, also while none is armed:
// a poll that is parked now may get the task that a later fault aims at.
func (l *faultList) pass(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	response, err := l.injector.RoundTrip(r)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("a request body may have at most %d MiB", tooLarge.Limit>>20))
		return
	}
	if err != nil {
		panic(http.ErrAbortHandler) // net/http's way to drop the connection, which is how a worker meets a loss or an outage
	}
	defer response.Body.Close()
	maps.Copy(w.Header(), response.Header)
	if response.ContentLength > 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(response.ContentLength, 10))
	}
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body) // a worker that has gone needs no answer
}
