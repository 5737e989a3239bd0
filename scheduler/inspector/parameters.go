package inspector

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/weft-ecs/weft/ecs"
)

func parseEntity(text string) (e ecs.Entity, err error) {
	if e.UnmarshalText([]byte(text)) != nil {
		return e, refusal{http.StatusBadRequest, fmt.Sprintf(`%q is not an entity: write one like "12v3"`, text)}
	}
	return e, nil
}

// parsePosition returns a parameter that says where to start, or 0 if there is none.
func parsePosition(query url.Values, name string) (int, error) {
	text := query.Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, refusal{http.StatusBadRequest, fmt.Sprintf("cannot start from %q: pass a position of 0 or more", text)}
	}
	return n, nil
}
