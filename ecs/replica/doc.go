// Package replica keeps the worlds of clients up to date with what each may see of a server's world.
//
// It takes bytes and gives bytes, reads no clock, and needs no more of a transport than datagrams
// that may be lost, repeated and reordered. Both sides list the same types in a [Schema].
// After each frame the server calls [Server.Update], and sends each [Peer] its [Peer.Packets].
// The client passes those to [Client.Receive] and answers with [Client.Ack], which goes to [Peer.Receive].
//
// Once packets get through, a client holds exactly its view. Until then each entity there is in a state that it had
// on the server, and never goes back to an earlier one. That also holds across a rollback, a Load, a restart
// of either side and any outage.
//
// A server with its peers, and a client, are for the goroutine that uses their world.
package replica

// The files are these:
//
//   - schema.go, codec.go, manifest.go: the types, their values as bytes, and how two schemas are compared.
//   - wire.go, spans.go, lists.go: the layout of packets, sets of ranges, and comparing lists of entities.
//   - server.go, mirror.go: the encoded copy of each entity that somebody sees, and how it follows the world.
//   - peer.go, peer_view.go, peer_send.go, peer_transfer.go, peer_ack.go: what one client has, is due, and has confirmed.
//   - client.go, client_parse.go, client_slots.go, client_world.go: checking a packet, filing it, and showing it.
