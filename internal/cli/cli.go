// Package cli runs the command lines of weft and weft-cluster, so that both treat signals, help and mistakes alike.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// SignalContext returns a context that ends at the first interrupt or SIGTERM. A second one ends the process at once.
func SignalContext() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

// Usagef returns the error for a mistake on the command line.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// IsUsage reports whether an error is a mistake on the command line.
func IsUsage(err error) bool {
	_, misused := errors.AsType[usageError](err)
	return misused
}

// Message returns an error's text without the library's prefix, since a program puts its own name first.
func Message(err error) string {
	return strings.TrimPrefix(strings.ReplaceAll(err.Error(), ": weft: ", ": "), "weft: ")
}

// Run adds the commands help and completion to root, and runs a command line. It prints no error.
// A mistake on the command line comes back as one line that points to the help.
func Run(ctx context.Context, root *cobra.Command, args []string, stdout, stderr io.Writer) error {
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(append([]string{}, args...)) // For nil, cobra would take the process's arguments.
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetHelpCommand(newHelp())
	addCompletion(root)
	var stray error
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		// Cobra obeys --help before it looks at the arguments, which may be an unknown command.
		if cmd.HasSubCommands() {
			stray = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if stray == nil {
			help(cmd, args)
		}
	})
	cmd, err := root.ExecuteContextC(ctx)
	if err = cmp.Or(err, stray); err != nil && (IsUsage(err) || !parsed) {
		return Usagef(`%s (see "%s --help")`, strings.Join(strings.Fields(Message(err)), " "), cmd.CommandPath())
	}
	return err
}

// addCompletion adds cobra's completion command, which writes to the output that root has now.
// Cobra checks its arguments only if it can be run.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.InitDefaultHelpFlag()
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}

// newHelp replaces cobra's help command, for which an unknown topic is a success.
func newHelp() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err := cmp.Or(err, cmd.Root().ValidateArgs(rest)); err != nil {
				return usageError{err}
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}
