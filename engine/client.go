// Package engine is a client for the REST API of Camunda 7 and of its forks.
//
// Every call takes a context and makes one request; none is repeated. Failures
// are of type [*Error] and match one of the Err values with [errors.Is].
package engine

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Client calls one engine. It is safe for concurrent use.
type Client struct {
	base          url.URL
	baseErr       error // why base is unusable; every call returns it
	http          *http.Client
	authorization string
}

// An Option configures a [Client].
type Option func(*Client)

// HTTPClient sends the requests through client. If it has a Timeout, long polls
// are shortened to end before it.
func HTTPClient(client *http.Client) Option {
	return func(c *Client) { c.http = client }
}

// BasicAuth sends these credentials with every request.
func BasicAuth(user, password string) Option {
	return func(c *Client) {
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
}

// NewClient returns a client for the REST API at baseURL, such as
// http://localhost:8080/engine-rest. A user and password in it count as [BasicAuth].
func NewClient(baseURL string, options ...Option) *Client {
	c := &Client{}
	c.baseErr = c.setBase(baseURL)
	for _, option := range options {
		option(c)
	}
	if c.http == nil {
		c.http = &http.Client{Transport: defaultTransport()}
	}
	return c
}

func (c *Client) setBase(text string) error {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	// An @ further on means that a password's / ? or # has cut the host short.
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") ||
		(base.User == nil && strings.Contains(text, "@")) {
		// The text is not quoted, as it may hold a password.
		return errors.New("engine: invalid base URL; write it as in http://localhost:8080/engine-rest")
	}
	if base.User != nil {
		password, _ := base.User.Password()
		BasicAuth(base.User.Username(), password)(c)
	}
	c.base = url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path, RawPath: base.RawPath}
	return nil
}

// Err reports an invalid base URL, with which every call fails.
func (c *Client) Err() error { return c.baseErr }

// String returns the base URL, without credentials.
func (c *Client) String() string { return c.base.String() }

// CloseIdleConnections closes the connections that are kept for later calls.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }

// defaultTransport follows what the program has made of [http.DefaultTransport]:
// its certificates, say, or a mock in its place.
func defaultTransport() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	tuned := standard.Clone()
	// With the usual two idle connections, a busy worker would dial for most requests.
	tuned.MaxIdleConns, tuned.MaxIdleConnsPerHost = 256, 256
	tuned.IdleConnTimeout = 15 * time.Second // Tomcat closes an idle connection after 20 s
	tuned.DisableCompression = true          // the engine does not compress unless told to
	return tuned
}
