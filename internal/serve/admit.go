package serve

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var crossOrigin = http.NewCrossOriginProtection()

// admit keeps web pages out. The server has no password, so a page in the
// user's browser could otherwise drive it: by a cross-origin request, or by
// pointing its own domain at this machine.
func admit(r *http.Request, hosts []string) error {
	if err := crossOrigin.Check(r); err != nil {
		return fmt.Errorf("web pages may not call this server: %w", err)
	}
	host := hostName(r.Host)
	if isPublic(host) && !slices.ContainsFunc(hosts, func(allowed string) bool { return hostName(allowed) == host }) {
		return fmt.Errorf("this server does not answer to the public name %q: start it with --allow-host for that name", host)
	}
	return nil
}

// hostName drops an address's port, letter case and final dot.
func hostName(address string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: address}).Hostname()), ".")
}

// isPublic reports a name that a stranger can own in the public DNS. Those that
// Docker, Kubernetes and local networks give end in no public suffix.
func isPublic(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return false
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann || strings.Contains(suffix, ".") // as github.io does
}
