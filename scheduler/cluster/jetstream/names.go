package jetstream

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/engine"
)

const maxName = 64

// These requests of the JetStream API are used here. Each is followed by a stream's name.
const (
	apiInfo      = "$JS.API.STREAM.INFO."
	apiCreate    = "$JS.API.STREAM.CREATE."
	apiPurge     = "$JS.API.STREAM.PURGE."
	apiLeaderGet = "$JS.API.STREAM.MSG.GET."
	apiDirectGet = "$JS.API.DIRECT.GET."
)

var storeWords = [...]string{engine.Journals: "journal", engine.Checkpoints: "checkpoint"}

func streamName(cluster string, store engine.Store) string {
	return "weft-" + cluster + "-" + storeWords[store]
}

func subjectName(cluster, group, key string) string {
	return "weft." + cluster + "." + group + "." + key
}

// allSubjects returns the wildcard for all logs of a store.
func allSubjects(cluster string, store engine.Store) string {
	return subjectName(cluster, storeWords[store], "*")
}

// locate returns a log's stream and subject.
func locate(log engine.Log) (stream, subject string, err error) {
	if err := checkNames(log.Cluster, log.Key); err != nil {
		return "", "", err
	}
	return streamName(log.Cluster, log.Store), subjectName(log.Cluster, storeWords[log.Store], log.Key), nil
}

func topicSubject(topic engine.Topic) (string, error) {
	return subjectName(topic.Cluster, string(topic.Group), topic.Key), checkNames(topic.Cluster, topic.Key)
}

// checkNames keeps subjects literal. A fence on a wildcard misses writes in
// flight, and a purge by one would remove other shards' records.
func checkNames(names ...string) error {
	for _, name := range names {
		valid := name != "" && len(name) <= maxName
		for _, c := range name {
			letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
			valid = valid && (letter || '0' <= c && c <= '9' || c == '-' || c == '_')
		}
		if !valid {
			return fmt.Errorf("%w: the name %q is not 1 to %d letters, digits, '-' and '_'", engine.ErrRefused, name, maxName)
		}
	}
	return nil
}

func checkSize(data []byte) error {
	if len(data) > engine.MaxData {
		return fmt.Errorf("%w: a message has %d bytes, and the limit is %d", engine.ErrRefused, len(data), engine.MaxData)
	}
	return nil
}
