// Package slot keeps one saved game: in a file or, in a browser, in its local storage.
package slot

import "errors"

// ErrEmpty means that nothing has been saved.
var ErrEmpty = errors.New("there is no saved game")

// A Slot is the path of the file, or the key in the browser's storage.
type Slot string
