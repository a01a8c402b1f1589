package lockstep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"time"
)

// Engine is an engine whose clock stands still and whose jobs wait to be run.
type Engine struct {
	URL      string // ends in /engine-rest
	Client   *http.Client
	SetClock func(time.Time) error

	// Declined returns, once, what the last step needed and the engine does not
	// implement. It is nil for a real engine.
	Declined func() error
}

type reply struct {
	status    int
	mediaType string
	body      string
}

// send carries out a step whose names are resolved.
func (e *Engine) send(step Step, models Models) (reply, error) {
	if !step.Clock.IsZero() {
		return reply{status: http.StatusNoContent}, e.SetClock(step.Clock)
	}
	request, err := e.request(step, models)
	if err != nil {
		return reply{}, err
	}
	response, err := e.Client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return reply{response.StatusCode, mediaType, string(body)}, err
}

func (e *Engine) request(step Step, models Models) (*http.Request, error) {
	target := url.URL{Path: step.Path}
	body, contentType := []byte(step.Body), "application/json"
	if step.Files != nil {
		body, contentType = deploymentForm(step, models)
	} else {
		query := url.Values{}
		for name, value := range step.Params {
			query.Set(name, value)
		}
		target.RawQuery = query.Encode()
	}
	request, err := http.NewRequest(step.Method, e.URL+target.RequestURI(), bytes.NewReader(body))
	if err == nil && body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	return request, err
}

func deploymentForm(step Step, models Models) (body []byte, contentType string) {
	var buffer bytes.Buffer // writing to it cannot fail
	form := multipart.NewWriter(&buffer)
	for name, value := range step.Params {
		_ = form.WriteField(name, value)
	}
	for _, name := range step.Files {
		part, _ := form.CreateFormFile(name, name)
		_, _ = io.WriteString(part, models[name])
	}
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

var errRefused = errors.New("was refused")

// fetch makes a request that must succeed, and decodes its answer if it has one.
func (e *Engine) fetch(method, path string, params map[string]string, into any) error {
	answer, err := e.send(Step{Method: method, Path: path, Params: params}, nil)
	switch {
	case err != nil:
		return err
	case answer.status == http.StatusNoContent:
		return nil
	case answer.status != http.StatusOK:
		return fmt.Errorf("%s %s %w: %d %s", method, path, errRefused, answer.status, answer.body)
	}
	return decode(answer.body, into)
}

// Accepts reports whether a step that names nothing succeeds.
func (e *Engine) Accepts(step Step, models Models) bool {
	answer, err := e.send(step, models)
	return err == nil && answer.status < http.StatusBadRequest
}
