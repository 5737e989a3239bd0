// Package inspector shows a running world in a browser: its entities on a canvas, the
// schedule with its critical path, what each worker did, the time of each system, memory,
// and any entity's values. The page is embedded, and loads nothing from elsewhere.
//
//   - Make one: [New].
//   - Serve it: an [Inspector] is an http.Handler, for any path that ends in a slash.
//   - Let it see the world: call [Inspector.Poll] before each frame.
//   - Draw the scene: Options.Plot.
//   - Allow pausing, stepping, stepping back, editing and switching systems off: Options.Control.
//   - Refuse reads under foreign host names: Options.HostsOnly.
//
// Whoever can reach the handler can read the whole world. Serve it on loopback, or behind
// your own authentication.
package inspector

// The files are listed in the order in which a request reaches the world:
//
//	handler, access, refusal, parameters   routing, who may ask, errors
//	inspector, poll, visit                 a request's turn between two frames
//	state, meter, memory, dots             the header, the times, the tables and the scene
//	view, values, describe                 reading entities
//	names, shape, format                   types and values as text
//	search, criteria, extract              searching
//	control, edit, subject, edit_json      changing the world
//	history, changes                       stepping back
//	page/                                  the page, with a module for each panel
