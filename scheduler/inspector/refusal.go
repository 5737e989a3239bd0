package inspector

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/weft-ecs/weft/scheduler"
)

// A refusal is an error in a request.
type refusal struct {
	status int
	reason string
}

func (r refusal) Error() string { return "weft: " + r.reason }

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	if errors.Is(err, errNoPoll) || errors.Is(err, scheduler.ErrClosed) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func badEdit(format string, args ...any) error {
	return refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

func conflict(format string, args ...any) error {
	return refusal{http.StatusConflict, fmt.Sprintf(format, args...)}
}
