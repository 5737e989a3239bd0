// Package cluster runs worlds on many machines, and rebuilds them from a checkpoint and a journal of inputs when a machine fails.
//
// An input that has been acknowledged is applied once, in its sender's order, and so are the messages between worlds.
// A world's checksum is that of one process given the same inputs at the same frames. For that, its systems must depend
// on nothing but the world and its inputs, and not on what a save leaves out. Game time stands still during a failover.
//
// Worlds are grouped into shards by their ids. A shard has one owner and one journal, and moves as a whole.
//
//   - Get an [Engine]: packages embedded and jetstream.
//   - Say what worlds are: [Kind], [World], [NewInput], [NewOutput], [Returned].
//   - Host them: [Serve], [Config], [Monitor].
//   - Use them: [Dial], [Client.Create], [Post], [Client.Locate], [Client.Delete].
//   - Look after a cluster: [Client.Status], [Client.Move], [Client.Drain], [Client.Adopt].
package cluster
