package serve

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxBody limits what the server reads before the engine sees a request.
const maxBody = 64 << 20

// A control handles a request under /taskrig. Its error is the caller's fault.
type control func(http.ResponseWriter, *http.Request) error

func (c control) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if err := c(w, r); err != nil {
		refuse(w, http.StatusBadRequest, err)
	}
}

func readJSON(r *http.Request, into any, example string) error {
	if err := json.UnmarshalRead(r.Body, into, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("%w; send JSON such as %s", err, example)
	}
	return nil
}

// refuse answers in the form of Camunda's errors, which clients know how to show.
func refuse(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, map[string]string{"type": "InvalidRequestException", "message": "taskrig: " + err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // only the connection can fail
}
