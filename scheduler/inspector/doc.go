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
