package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

func writeFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestAPassword(t *testing.T) {
	t.Parallel()
	url := startServer(t, &server.Options{Username: "operator", Password: "sesame"})
	flags := []string{url, "--user=operator", "--password=sesame"}
	startHost(t, flags...)
	awaitStatus(t, 1, flags...)
	wantRefusal(t, exitFailure, "Authorization Violation", "host", append(flags, "--password=barley")...)
	wantRefusal(t, exitUsage, "needs --user", "status --password=sesame", url)
}

func TestACredentialsFile(t *testing.T) {
	t.Parallel()
	newKey := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		pair, err := create()
		must(t, err)
		public, err := pair.PublicKey()
		must(t, err)
		return pair, public
	}
	sign := func(claims jwt.Claims, issuer nkeys.KeyPair) string {
		token, err := claims.Encode(issuer)
		must(t, err)
		return token
	}
	operator, operatorID := newKey(nkeys.CreateOperator)
	_, systemID := newKey(nkeys.CreateAccount)
	account, accountID := newKey(nkeys.CreateAccount)
	user, userID := newKey(nkeys.CreateUser)
	rights := jwt.NewAccountClaims(accountID)
	rights.Limits.DiskStorage = jwt.NoLimit
	accounts := &server.MemAccResolver{}
	must(t, accounts.Store(accountID, sign(rights, operator)))
	must(t, accounts.Store(systemID, sign(jwt.NewAccountClaims(systemID), operator)))
	seed, err := user.Seed()
	must(t, err)
	creds, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	must(t, err)

	url := startServer(t, &server.Options{TrustedKeys: []string{operatorID}, AccountResolver: accounts, SystemAccount: systemID})
	file := writeFile(t, creds)
	startHost(t, url, "--creds", file)
	awaitStatus(t, 1, url, "--creds", file)
	wantRefusal(t, exitFailure, "Authorization Violation", "status", url)
}

// The fault tests show that the manual's permissions are enough. This shows what they withhold.
func TestThePermissionsOfTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cluster.md")
	if must(t, err); !strings.Contains(string(manual), localcluster.ServerConfig) {
		t.Error("the manual does not quote nats.conf")
	}
	for _, variable := range []string{"HOST_PASSWORD", "CLIENT_PASSWORD"} {
		t.Setenv(variable, "sesame")
	}
	var options server.Options
	must(t, options.ProcessConfigString(localcluster.ServerConfig[strings.Index(localcluster.ServerConfig, "\nauthorization"):]))
	url := strings.TrimPrefix(startServer(t, &options), "--nats=")
	for user, subjects := range map[string][]string{
		localcluster.HostUser: {"weft.other.journal.s0", "$JS.API.STREAM.DELETE.weft-game-journal", "$JS.API.STREAM.UPDATE.weft-game-journal"},
		localcluster.ClientUser: {
			"weft.game.journal.s0", "weft.game.checkpoint.s0", "weft.game.client.other", "weft.other.shard.s0",
			"$JS.API.STREAM.PURGE.weft-game-journal", "$JS.API.STREAM.CREATE.weft-game-journal", "$JS.API.DIRECT.GET.weft-game-checkpoint",
		},
	} {
		nc, err := jetstream.Connect(url, nats.UserInfo(user, "sesame"), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		must(t, err)
		defer nc.Close()
		for _, subject := range subjects {
			must(t, errors.Join(nc.Publish(subject, nil), nc.FlushWithContext(withPatience(t))))
			if err := nc.LastError(); !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), subject) {
				t.Errorf("%s may publish to %s: %v", user, subject, err)
			}
		}
	}
	wantRefusal(t, exitFailure, "Permissions Violation", "host --cluster game --user client --password sesame --replicas 1 --nats", url)
}
