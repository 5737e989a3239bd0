package cluster

import "github.com/weft-ecs/weft/internal/engine"

// An Engine stores a cluster's journals and carries its messages. Packages
// embedded and jetstream make one. Any number of hosts and clients may share it.
type Engine engine.Handle

// Close releases the engine. Call it after its hosts and clients have ended.
func (e *Engine) Close() error {
	if driver := e.driver(); driver != nil {
		return driver.Close()
	}
	return nil
}

func (e *Engine) driver() engine.Driver { return engine.Unwrap((*engine.Handle)(e)) }
