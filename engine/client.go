// Package engine is a client for the REST API of Camunda 7 and of its forks.
//
// Every call takes a context and makes one request; none is repeated. Failures
// are of type [*Error] and match one of the Err values with [errors.Is].
package engine

import (
	"encoding/base64"
	"errors"
	"net"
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
	return func(c *Client) {
		if client != nil {
			c.http = client
		}
	}
}

// BasicAuth sends these credentials with every request.
func BasicAuth(user, password string) Option {
	return func(c *Client) {
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
}

// NewClient returns a client for the REST API at baseURL,
// such as http://localhost:8080/engine-rest.
func NewClient(baseURL string, options ...Option) *Client {
	c := &Client{http: defaultHTTPClient}
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(baseURL), "/"))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		// The text is not quoted, as it may hold a password.
		c.baseErr = errors.New("engine: invalid base URL; write it as in http://localhost:8080/engine-rest")
		return c
	}
	if base.User != nil {
		password, _ := base.User.Password()
		BasicAuth(base.User.Username(), password)(c)
		base.User = nil
	}
	c.base = *base
	for _, option := range options {
		option(c)
	}
	return c
}

// CloseIdleConnections closes the connections that are kept for later calls.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }

// http.DefaultTransport keeps two idle connections to a host, so a busy worker
// would dial for most of its requests.
var defaultHTTPClient = &http.Client{Transport: &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
	ForceAttemptHTTP2:   true,
	DisableCompression:  true, // the engine does not compress unless told to
	MaxIdleConnsPerHost: 256,
	IdleConnTimeout:     15 * time.Second, // Tomcat closes an idle connection after 20 s
	TLSHandshakeTimeout: 10 * time.Second,
}}
