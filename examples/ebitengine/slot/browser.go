//go:build js

package slot

import (
	"encoding/base64"
	"fmt"
	"syscall/js"
)

// Write replaces the item. The browser does that whole or not at all.
func (s Slot) Write(save []byte) error {
	_, err := callStorage("setItem", string(s), base64.StdEncoding.EncodeToString(save))
	return err
}

// Read returns what was last written, or ErrEmpty.
func (s Slot) Read() ([]byte, error) {
	item, err := callStorage("getItem", string(s))
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, ErrEmpty
	}
	return base64.StdEncoding.DecodeString(item.String())
}

// callStorage returns an error if the storage is full, or the browser forbids its use.
func callStorage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser's storage cannot be used: %v", thrown)
		}
	}()
	// Even getting the storage can throw, and only Call turns that into a panic.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	return storage.Call(method, args...), nil
}
