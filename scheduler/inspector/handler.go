package inspector

import (
	"embed"
	"encoding/json"
	"mime"
	"net/http"
	"path"
	"time"
)

//go:embed page
var page embed.FS

// policy keeps the page to its own files and out of other sites' frames.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// runHeader names the run of the program in each answer. A request for control may repeat it, and is refused by any other run.
const runHeader = "Weft-Run"

// ServeHTTP serves the page at any path that ends in a slash, and what the page needs next to it.
// So an inspector can be mounted anywhere, with or without [http.StripPrefix].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set(runHeader, in.run)
	if err := in.route(w, r); err != nil {
		http.Error(w, err.Error(), statusOf(err))
	}
}

func (in *Inspector) route(w http.ResponseWriter, r *http.Request) error {
	if in.options.HostsOnly && !in.knowsHost(r) {
		return hostRefusal("a request", r)
	}
	_, name := path.Split(r.URL.Path)
	if name == "control" {
		return in.serveControl(w, r)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		return refusal{http.StatusMethodNotAllowed, "this path can only be read: use GET"}
	}
	switch name {
	case "state":
		return serveCopy(in, w, r, func(view) (state, error) { return in.state(r) })
	case "memory":
		return serveCopy(in, w, r, in.memory)
	case "entities":
		return in.serveSearch(w, r)
	case "values":
		return in.serveValues(w, r)
	case "json":
		return in.serveJSON(w, r)
	case "dots":
		return in.serveDots(w, r)
	case "":
		name = "index.html"
	}
	return serveFile(w, name)
}

// look has Poll call work with the frame that a request names, or else with the present.
func (in *Inspector) look(r *http.Request, work func(v view, deadline time.Time) error) error {
	return in.betweenFrames(r.Context(), func(deadline time.Time) error {
		v := in.present
		f, err := in.history.earlier(r.URL.Query().Get("at"))
		if f != nil {
			v, err = in.history.unpack(f)
		}
		if err != nil {
			return err
		}
		return work(v, deadline)
	})
}

// serveCopy sends what take copies out of the world.
func serveCopy[T any](in *Inspector, w http.ResponseWriter, r *http.Request, take func(view) (T, error)) error {
	var result T
	err := in.look(r, func(v view, _ time.Time) (err error) {
		result, err = take(v)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(w, result)
}

func sendJSON(w http.ResponseWriter, v any) error {
	body, err := json.Marshal(v)
	if err == nil {
		send(w, "application/json", body)
	}
	return err
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // This fails only if the client has gone.
}

func serveFile(w http.ResponseWriter, name string) error {
	body, err := page.ReadFile("page/" + name)
	if err != nil {
		return refusal{http.StatusNotFound, "no such file; the inspector's page is at the path that ends in a slash"}
	}
	contentType := mime.TypeByExtension(path.Ext(name))
	if path.Ext(name) == ".js" {
		// Some Windows machines register scripts as plain text, which browsers refuse to run.
		contentType = "text/javascript; charset=utf-8"
	}
	send(w, contentType, body)
	return nil
}
