// Package jetstream keeps a cluster's journals on NATS servers that run
// elsewhere. It links the NATS client, but not the server.
//
// [Connect] opens a connection that suits a cluster, and [New] makes an engine
// of it. A cluster named NAME uses these streams and subjects:
//
//	weft-NAME-journal      weft.NAME.journal.*      settings and journals
//	weft-NAME-checkpoint   weft.NAME.checkpoint.*   checkpoints
//	no stream              weft.NAME.shard.*        inputs and messages to shards
//	no stream              weft.NAME.host.*         announcements, and requests to hosts
//	no stream              weft.NAME.client.*       answers to clients
//
// An acknowledged input survives a power cut only if every server has
// "sync_interval: always", which a client cannot check.
package jetstream
