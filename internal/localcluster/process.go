package localcluster

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// grace is how long a process may take to stop. A host whose servers have gone cannot drain.
const grace = 30 * time.Second

func exitAfterGrace() {
	time.Sleep(grace)
	fmt.Fprintln(os.Stderr, "still running", grace, "after the request to stop")
	os.Exit(1)
}

// A Process is a server or a host, which can be started again after it has ended.
// It is for one goroutine at a time.
type Process struct {
	Name string
	Log  string // This file has the output of all its runs.

	args, env []string
	cmd       *exec.Cmd
	stdin     io.Closer     // The process stops when this is closed, as it is when the parent dies.
	ended     chan struct{} // This is closed once cmd has its ProcessState.
}

// Start runs the process, unless it is running.
func (p *Process) Start() error {
	if p.Running() {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(p.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program, p.args...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.env, log, log, ownGroup()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting %s: %w", p.Name, err)
	}
	ended := make(chan struct{})
	p.cmd, p.stdin, p.ended = cmd, stdin, ended
	go func() {
		_ = cmd.Wait() // ProcessState tells the outcome.
		close(ended)
	}()
	return nil
}

// Running reports whether the process has started and not ended. A frozen one is running.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return p.cmd != nil
	}
}

// ID returns the number that the system gave to the latest run.
func (p *Process) ID() int { return p.cmd.Process.Pid }

// Kill ends the process at once, as a crash would.
func (p *Process) Kill() {
	if p.Running() {
		_ = p.cmd.Process.Kill() // It fails if the process has just ended.
		<-p.ended
	}
}

// Stop asks the process to end, which drains a host, and is then [Process.Wait].
func (p *Process) Stop() error {
	_ = p.stdin.Close() // It is closed already if the process has ended.
	return p.Wait()
}

// Wait returns when the process has ended, with an error unless it has succeeded.
func (p *Process) Wait() error {
	if <-p.ended; !p.cmd.ProcessState.Success() {
		return errors.New(p.Name + ": " + p.cmd.ProcessState.String())
	}
	return nil
}
