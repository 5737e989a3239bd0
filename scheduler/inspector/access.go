package inspector

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// checkControl says why control is not on offer to a request.
func (in *Inspector) checkControl(r *http.Request) error {
	if !in.options.Control {
		return refusal{http.StatusForbidden, "this inspector is read-only: set Control in its Options"}
	}
	if !in.knowsHost(r) {
		return hostRefusal("control", r)
	}
	return nil
}

// knowsHost reports whether a request's host name is local or listed. A site whose name
// has been pointed at this machine is the same origin as the page, and only the name shows it.
func (in *Inspector) knowsHost(r *http.Request) bool {
	host := hostOf(r)
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || isHost("localhost") || slices.ContainsFunc(in.options.Hosts, isHost)
}

func hostOf(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }

func hostRefusal(what string, r *http.Request) error {
	return refusal{http.StatusForbidden, fmt.Sprintf("%s under the host name %q is refused: use localhost, or add it to Hosts in the inspector's Options", what, hostOf(r))}
}
