//go:build unix

package localcluster

import (
	"os"
	"syscall"
)

// ownGroup keeps Ctrl-C from a child, so that the parent ends it in good order.
// It also has the system hang up on a frozen child whose parent has died.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Signal sends a signal to the process: SIGSTOP freezes it, and SIGCONT wakes it.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }
