package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/localcluster"
)

// tlsBlock is what the manual adds to the configuration of the servers, in two places.
const tlsBlock = `tls { cert_file: $CERT_FILE, key_file: $KEY_FILE, ca_file: $CA_FILE, verify: true }`

// A certificate is in memory for signing, and in files for the programs.
type certificate struct {
	fields        *x509.Certificate
	key           ed25519.PrivateKey
	file, keyFile string
}

// newCertificate signs the fields with the issuer's key, or with their own if the issuer is nil.
func newCertificate(t *testing.T, fields *x509.Certificate, issuer *certificate) *certificate {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	fields.NotAfter = time.Now().Add(time.Hour)
	c := &certificate{fields: fields, key: private}
	if issuer == nil {
		issuer = c
	}
	signed, err := x509.CreateCertificate(rand.Reader, fields, issuer.fields, public, issuer.key)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	c.file = writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	c.keyFile = writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return c
}

func newAuthority(t *testing.T, name string) *certificate {
	return newCertificate(t, &x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true}, nil)
}

func (c *certificate) issue(t *testing.T, addresses []net.IP, uses ...x509.ExtKeyUsage) *certificate {
	return newCertificate(t, &x509.Certificate{Subject: pkix.Name{CommonName: "weft"}, IPAddresses: addresses, ExtKeyUsage: uses}, c)
}

func (c *certificate) flags() []string { return []string{"--tls-cert", c.file, "--tls-key", c.keyFile} }

func TestTLSAsInTheManual(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/cluster.md")
	must(t, err)
	wantParts(t, string(manual), tlsBlock)

	authority, stranger := newAuthority(t, "authority"), newAuthority(t, "stranger")
	servers := authority.issue(t, []net.IP{net.IPv4(127, 0, 0, 1)}, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth)
	user := authority.issue(t, nil, x509.ExtKeyUsageClientAuth)
	block := strings.NewReplacer("$CERT_FILE", strconv.Quote(servers.file), "$KEY_FILE", strconv.Quote(servers.keyFile),
		"$CA_FILE", strconv.Quote(authority.file)).Replace(tlsBlock) + "\n"
	before, after, found := strings.Cut(localcluster.ServerConfig, "\ncluster {\n")
	if !found {
		t.Fatal("the configuration has no cluster block")
	}
	local, err := localcluster.Start(t.TempDir(), block+before+"\ncluster {\n"+block+after, nil)
	must(t, err)
	t.Cleanup(local.Close)

	trust := []string{"--tls-ca", authority.file}
	host, err := local.StartHost(append(user.flags(), "--tls-ca", authority.file, "--shards=2")...)
	must(t, err)
	// Once the journals have a leader, the servers have found each other.
	nc, err := local.Connect(withPatience(t), "test", localcluster.HostUser, nats.RootCAs(authority.file), nats.ClientCert(user.file, user.keyFile))
	must(t, err)
	defer nc.Close()
	_, _, err = local.Journals(withPatience(t), nc)
	must(t, err)

	client := local.Flags("test", localcluster.ClientUser)
	played := succeed(t, "play --rooms 2 --rate 100 --for 300ms --timeout 1m", slices.Concat(client, trust, user.flags())...)
	wantParts(t, played, "inputs acknowledged")

	for _, command := range []string{"status", "host"} {
		wantRefusal(t, exitFailure, "check --tls-cert", command, slices.Concat(client, trust)...)
		wantRefusal(t, exitFailure, "check --tls-cert", command, slices.Concat(client, trust, stranger.issue(t, nil).flags())...)
		wantRefusal(t, exitFailure, "check --tls-ca", command, client...)
		wantRefusal(t, exitFailure, "check --tls-ca", command, slices.Concat(client, user.flags(), []string{"--tls-ca", stranger.file})...)
	}
	must(t, host.Stop())
}

func TestMistakesWithTLS(t *testing.T) {
	t.Parallel()
	url, authority := startServer(t, &server.Options{}), newAuthority(t, "authority")
	wantRefusal(t, exitFailure, "no such file", "host", url, "--tls-ca", authority.file+".absent")
	wantRefusal(t, exitUsage, "both --tls-cert and --tls-key", "status", url, "--tls-cert", authority.file)
	wantRefusal(t, exitFailure, "secure connection not available", "status", url, "--tls-ca", authority.file)
}
