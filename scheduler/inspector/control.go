package inspector

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

const maxControlBytes = 64 << 10

var sameOrigin http.CrossOriginProtection

func (in *Inspector) serveControl(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return refusal{http.StatusMethodNotAllowed, "control changes the simulation: use POST"}
	}
	if err := in.checkHost(r); err != nil {
		return err
	}
	if sameOrigin.Check(r) != nil {
		return refusal{http.StatusForbidden, "control from another origin is refused: use the inspector's own page"}
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxControlBytes)
	if err := r.ParseForm(); err != nil {
		return refusal{http.StatusBadRequest, "cannot read the request as a form: " + err.Error()}
	}
	action, system := r.PostForm.Get("action"), r.PostForm.Get("system")
	err := in.betweenFrames(r.Context(), func(time.Time) error { return in.control(action, system) })
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// checkHost says why control is not on offer under a request's host name. A site whose name
// has been pointed at this machine is the same origin as the page, and only the name shows it.
func (in *Inspector) checkHost(r *http.Request) error {
	if !in.options.Control {
		return refusal{http.StatusForbidden, "this inspector is read-only: set Control in its Options"}
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	if addr, _ := netip.ParseAddr(host); addr.IsLoopback() || isHost("localhost") || slices.ContainsFunc(in.options.Hosts, isHost) {
		return nil
	}
	return refusal{http.StatusForbidden, fmt.Sprintf("control under the host name %q is refused: use localhost, or add it to Hosts in the inspector's Options", host)}
}

func (in *Inspector) control(action, system string) error {
	switch action {
	case "pause", "resume":
		in.paused, in.steps = action == "pause", 0
	case "step":
		in.paused = true
		in.steps++
	case "enable", "disable":
		err := in.scheduler.SetEnabled(system, action == "enable")
		if errors.Is(err, scheduler.ErrUnknown) {
			return refusal{http.StatusNotFound, fmt.Sprintf("there is no system or group %q", system)}
		}
		return err
	default:
		return refusal{http.StatusBadRequest, fmt.Sprintf("unknown action %q: use pause, resume, step, enable or disable", action)}
	}
	return nil
}
