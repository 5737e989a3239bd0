// Package testproxy forwards TCP connections on loopback, and fails as a network does. Only tests use it.
package testproxy

import (
	"bytes"
	"net"
	"sync"
	"testing"
)

// A Fault is what is wrong with a link.
type Fault int

// These are the faults of a link.
const (
	None      Fault = iota
	Cut             // Connections are closed, and so is each new one.
	Silent          // Nothing passes until the fault ends, and then all of it does.
	NoAnswers       // This is Silent, but only on the way back from the target.
)

// A Proxy is one link to a target.
type Proxy struct {
	listener net.Listener
	target   string
	running  sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	fault   Fault
	conns   map[net.Conn]bool
	trap    func(sent []byte)
}

// New returns a proxy on a free port, which ends with the test.
func New(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{listener: listener, target: target, conns: map[net.Conn]bool{}}
	p.changed.L = &p.mu
	p.running.Go(p.accept)
	t.Cleanup(func() {
		listener.Close()
		p.Set(Cut)
		p.running.Wait()
	})
	return p
}

// Address returns the proxy's host and port.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Set begins a fault, and ends the one before.
func (p *Proxy) Set(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = fault
	if fault == Cut {
		for conn := range p.conns {
			conn.Close()
		}
	}
	p.changed.Broadcast()
}

// Trap calls spring whenever a caller sends the text, just before that is passed on. So a fault that spring
// begins strikes at a chosen point of a protocol. Text that arrives in two parts is missed. A nil spring ends the trap.
func (p *Proxy) Trap(text string, spring func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trap = nil
	if spring != nil {
		p.trap = func(sent []byte) {
			if bytes.Contains(sent, []byte(text)) {
				spring()
			}
		}
	}
}

func (p *Proxy) inspect(sent []byte) {
	p.mu.Lock()
	trap := p.trap
	p.mu.Unlock()
	if trap != nil {
		trap(sent)
	}
}

func (p *Proxy) accept() {
	for {
		conn, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.running.Go(func() { p.forward(conn) })
	}
}

func (p *Proxy) forward(caller net.Conn) {
	defer caller.Close()
	if !p.admit(caller) {
		return
	}
	defer p.forget(caller)
	callee, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer callee.Close()
	if !p.admit(callee) {
		return
	}
	defer p.forget(callee)
	p.running.Go(func() { p.copy(caller, callee, true) })
	p.copy(callee, caller, false)
}

// admit notes a connection for a cut to close, unless the link is down already.
func (p *Proxy) admit(conn net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fault == Cut {
		return false
	}
	p.conns[conn] = true
	return true
}

func (p *Proxy) forget(conn net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.conns, conn)
}

// copy passes on bytes, and then the end of the connection.
func (p *Proxy) copy(to, from net.Conn, answers bool) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := from.Read(buffer)
		if !answers {
			p.inspect(buffer[:n])
		}
		p.awaitPassage(answers)
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

func (p *Proxy) awaitPassage(answers bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.fault == Silent || p.fault == NoAnswers && answers {
		p.changed.Wait()
	}
}
