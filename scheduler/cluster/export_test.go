package cluster

import "github.com/weft-ecs/weft/internal/cluster/host"

// Bounds returns a configuration's bounds at their defaults, for a test to lower.
func Bounds(c *Config) *host.Bounds {
	c.bounds = host.DefaultBounds
	return &c.bounds
}
