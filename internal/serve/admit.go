package serve

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

var crossOrigin = http.NewCrossOriginProtection()

// admit keeps web pages out. The server has no password, so a page in the
// user's browser could otherwise drive it: by a cross-origin request, or by
// pointing its own domain at this machine.
func admit(r *http.Request, hosts []string) error {
	if err := crossOrigin.Check(r); err != nil {
		return fmt.Errorf("web pages may not call this server: %w", err)
	}
	host := strings.TrimSuffix(strings.ToLower((&url.URL{Host: r.Host}).Hostname()), ".")
	if !isPrivate(host) && !slices.ContainsFunc(hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) }) {
		return fmt.Errorf("this server does not answer to the name %q: start it with --allow-host for that name", host)
	}
	return nil
}

// isPrivate reports a host that no stranger can own in the public DNS: an
// address, a name without a dot, or one under a reserved domain.
func isPrivate(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	return !strings.Contains(host, ".") ||
		strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".internal") || strings.HasSuffix(host, ".cluster.local")
}
