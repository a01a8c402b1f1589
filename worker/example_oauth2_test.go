package worker_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

func Example_oauth2() {
	engineURL, stop := startEngine(nil)
	defer stop()
	gateway := httptest.NewServer(requireToken(engineURL))
	defer gateway.Close()

	credentials := clientcredentials.Config{ClientID: "mailer", ClientSecret: "secret", TokenURL: gateway.URL + "/token"}
	// A token request does not share the deadline of the request that needs it.
	tokens := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: 10 * time.Second})
	client := engine.NewClient(gateway.URL, engine.HTTPClient(&http.Client{Transport: &oauth2.Transport{
		Source: credentials.TokenSource(tokens),
		Base:   &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 15 * time.Second},
	}}))

	w := worker.New(client)
	w.Handle("work", func(context.Context, *worker.Task) error { return nil })
	runOnce(w)
	// Output: completed ""
}

// requireToken stands for an identity provider, and a gateway before the engine.
func requireToken(engineURL string) http.HandlerFunc {
	proxy := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(must(url.Parse(engineURL))) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"t0ken","token_type":"Bearer"}`)
		case r.Header.Get("Authorization") == "Bearer t0ken":
			proxy.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}
