package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// maxEntities refuses a count with a few zeros too many. A scene may have narrower limits.
const maxEntities = 20_000_000

// explainFlagError puts the flag first, and then what it takes.
func explainFlagError(cmd *cobra.Command, err error) error {
	if !cmd.HasParent() {
		// After a misspelled command, its flags are not the mistake.
		return cmp.Or(refuseUnknownCommand(cmd, cmd.Flags().Args()), err)
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	cause := invalid.Unwrap()
	if invalid.GetFlag().Value.Type() == "bool" {
		cause = errors.New("want true or false")
	}
	return fmt.Errorf("bad --%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), cause)
}

// A number is a flag that takes a whole number within limits.
type number[T int | uint64] struct {
	value       *T
	least, most T
}

func numberFlag[T int | uint64](value *T, initial, least, most T) number[T] {
	*value = initial
	return number[T]{value, least, most}
}

func framesFlag(value *int, initial, least int) number[int] {
	return numberFlag(value, initial, least, math.MaxInt32)
}

func (n number[T]) Type() string   { return "N" }
func (n number[T]) String() string { return fmt.Sprint(*n.value) }

func (n number[T]) Set(text string) error {
	v, err := strconv.ParseUint(strings.ReplaceAll(text, "_", ""), 10, 64)
	if err != nil || v < uint64(n.least) || v > uint64(n.most) {
		return fmt.Errorf("want a whole number from %s to %s", grouped(n.least), grouped(n.most))
	}
	*n.value = T(v)
	return nil
}

// numbers is a flag that takes a list of whole numbers from 1 to most.
type numbers struct {
	values *[]int
	most   int
}

func (n numbers) Type() string { return "N,N,..." }

func (n numbers) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(*n.values), "[]"), " ", ",")
}

func (n numbers) Set(text string) error {
	parts := strings.Split(text, ",")
	*n.values = make([]int, len(parts))
	for i, part := range parts {
		if numberFlag(&(*n.values)[i], 0, 1, n.most).Set(strings.TrimSpace(part)) != nil {
			return fmt.Errorf("want whole numbers from 1 to %s, with commas between them", grouped(n.most))
		}
	}
	return nil
}

// A fileName is a flag that names a file. An empty one, as from an unset variable, is a mistake.
type fileName string

func (f *fileName) Type() string   { return "FILE" }
func (f *fileName) String() string { return string(*f) }

func (f *fileName) Set(text string) error {
	if text == "" {
		return errors.New("want the name of a file")
	}
	*f = fileName(text)
	return nil
}
