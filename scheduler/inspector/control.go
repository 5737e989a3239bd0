package inspector

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

// maxControlBytes leaves room for an edited value in which every byte is escaped.
const maxControlBytes = 4 * maxEdited

var sameOrigin http.CrossOriginProtection

func (in *Inspector) serveControl(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return refusal{http.StatusMethodNotAllowed, "control changes the simulation: use POST"}
	}
	if err := in.checkControl(r); err != nil {
		return err
	}
	if sameOrigin.Check(r) != nil {
		return refusal{http.StatusForbidden, "control from another origin is refused: use the inspector's own page"}
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxControlBytes)
	if err := r.ParseForm(); err != nil {
		return refusal{http.StatusBadRequest, "cannot read the request as a form: " + err.Error()}
	}
	if run := r.Header.Get(runHeader); run != "" && run != in.run {
		return refusal{http.StatusConflict, "this request is for an earlier run of the program, whose entities are gone: look at the new run first"}
	}
	err := in.betweenFrames(r.Context(), func(time.Time) error { return in.control(r.PostForm) })
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (in *Inspector) control(form url.Values) error {
	switch action, system := form.Get("action"), form.Get("system"); action {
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
	case "record":
		return in.startRecording()
	case "forget":
		in.history.stop()
	case "rewind":
		return in.rewind(form.Get("at"))
	case "set", "add", "remove", "despawn":
		return in.edit(action, form)
	default:
		return refusal{http.StatusBadRequest, fmt.Sprintf("unknown action %q: use pause, resume, step, enable, disable, record, forget, rewind, set, add, remove or despawn", action)}
	}
	return nil
}
