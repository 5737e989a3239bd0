package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/savetool"
)

func newShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show FILE",
		Short: "Print any save as JSON",
		Long: `Show prints all that a save holds, with a line for each entity. It reads the
types from the save, so it needs nothing of the program that wrote it.`,
		Example: `  weft show battle.weft | grep '"id": "12v1"'
  weft show battle.weft | jq .resources`,
		Args: wantFiles("FILE"),
		RunE: runShow,
	}
}

func runShow(cmd *cobra.Command, args []string) error {
	behaveAsFilter()
	save, err := readSave(args[0])
	if err != nil {
		return err
	}
	if err := save.Show(cmd.OutOrStdout()); err != nil {
		return fmt.Errorf("cannot print all of %s: %w", args[0], withoutPath(err))
	}
	return nil
}

// errDifferent ends a diff that has printed differences.
var errDifferent = errors.New("the saves differ")

// A troubleError is a failure of diff, whose status must not be that of a difference.
type troubleError struct{ error }

type diffCommand struct{ most int }

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Name where any two saves differ",
		Long: `Diff prints a line for each place where two saves differ in what a checksum sees.
It reads the types from the saves, so it needs nothing of the programs that wrote
them. The status is 0 if they agree, 1 if they differ and 2 after any error.`,
		Example: `  weft diff mine.weft theirs.weft
  weft diff mine.weft theirs.weft --max 1000`,
		Args: wantFiles("A", "B"),
		RunE: c.run,
	}
	cmd.Flags().Var(numberFlag(&c.most, 20, 1, 1_000_000), "max", "differences to print")
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	behaveAsFilter()
	differ, err := c.compare(cmd, args[0], args[1])
	switch {
	case err != nil:
		return troubleError{err}
	case differ:
		return errDifferent
	}
	return nil
}

func (c *diffCommand) compare(cmd *cobra.Command, pathA, pathB string) (differ bool, err error) {
	a, err := readSave(pathA)
	if err != nil {
		return false, err
	}
	b, err := readSave(pathB)
	if err != nil {
		return false, err
	}
	found := 0
	var printErr error
	err = savetool.Diff(a, b, func(d persist.Difference) bool {
		found++
		if found > c.most {
			fmt.Fprintf(cmd.ErrOrStderr(), "weft: stopped after %s: raise --max for more\n", counted(c.most, "difference"))
			return false
		}
		line := ecs.Difference{Entity: ecs.EntityFromBits(uint64(d.Entity)), Component: d.Name, Field: d.Field, A: d.A, B: d.B}
		printErr = printText(cmd, line.String()+"\n")
		return printErr == nil
	})
	switch {
	case printErr != nil:
		return false, fmt.Errorf("cannot print the differences: %w", withoutPath(printErr))
	case err != nil:
		return false, fmt.Errorf("%s and %s: %w", pathA, pathB, err)
	}
	return found > 0, nil
}

// wantFiles accepts a file for each of some names.
func wantFiles(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return cli.Usagef("%s takes %s (%s), not %d", cmd.Name(), counted(len(names), "save"), strings.Join(names, " "), len(args))
		}
		return nil
	}
}

// behaveAsFilter is for a command that has nothing to finish: Ctrl-C ends it at once, and a closed pipe is an error like any other.
func behaveAsFilter() {
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	surviveClosedPipes()
}

func readSave(path string) (*savetool.Save, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", path, withoutPath(err))
	}
	defer f.Close()
	save, err := savetool.Read(f)
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", path, withoutPath(err))
	}
	return save, nil
}
