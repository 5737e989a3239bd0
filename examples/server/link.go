package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net"
	"slices"
	"time"

	"github.com/quic-go/quic-go"
)

const packetSize = 1100 // This leaves room for QUIC's headers on any path.

var (
	config   = &quic.Config{EnableDatagrams: true, MaxIdleTimeout: 10 * time.Second}
	protocol = []string{"weft-example"}
)

// listen opens a port on the loopback interface, with a new certificate that it returns as text for dial.
func listen() (_ *quic.Listener, certificate string, _ error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, "", err
	}
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().AddDate(0, 0, 1)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return nil, "", err
	}
	identity := []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
	listener, err := quic.ListenAddr("127.0.0.1:0", &tls.Config{Certificates: identity, NextProtos: protocol}, config)
	return listener, base64.StdEncoding.EncodeToString(der), err
}

// dial connects to a server, and trusts only its certificate.
func dial(address, certificate string) (*link, error) {
	der, _ := base64.StdEncoding.DecodeString(certificate) // A part of one does not parse.
	trusted, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(trusted)
	conn, err := quic.DialAddr(context.Background(), address, &tls.Config{RootCAs: roots, NextProtos: protocol}, config)
	if err != nil {
		return nil, err
	}
	return newLink(conn), nil
}

// A link keeps a connection from stalling the frame: datagrams that find its queues full are lost.
type link struct {
	conn    *quic.Conn
	in, out chan []byte
}

func newLink(conn *quic.Conn) *link {
	l := &link{conn, make(chan []byte, 64), make(chan []byte, 64)}
	go func() {
		for datagram, err := conn.ReceiveDatagram(conn.Context()); err == nil; datagram, err = conn.ReceiveDatagram(conn.Context()) {
			offer(l.in, datagram)
		}
	}()
	go func() {
		for datagram := range l.out {
			_ = conn.SendDatagram(datagram) // It is as good as lost.
		}
	}()
	return l
}

func offer(queue chan []byte, datagram []byte) {
	select {
	case queue <- datagram:
	default:
	}
}

func (l *link) send(datagram []byte) { offer(l.out, slices.Clone(datagram)) }

func (l *link) close() {
	close(l.out)
	_ = l.conn.CloseWithError(0, "")
}
