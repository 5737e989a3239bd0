// Package rollback keeps the worlds of two to eight peers equal by exchanging only their inputs.
// Each peer runs a frame at once, with a guess for the inputs that have not arrived, and runs it again if the guess was wrong.
//
// A [Session] takes bytes in and gives bytes out. It opens no socket and reads no clock. On each tick, a program calls
// [Session.Receive] for all that has arrived, [Session.Advance] once, and [Session.Packet] for each peer.
// Systems read the resources [Inputs] and [Left]. [OnEffect] tells sounds and the like once,
// [Session.Record] and [OpenReplay] keep a match, and [Session.Save] keeps the frame of a [DesyncError].
//
// The files:
//
//   - config.go, errors.go: what a program sets, and what it is told.
//   - session.go: the calls of each tick. predict.go guesses, rolls back and confirms, and clock.go slows a peer that is ahead.
//   - game.go runs a frame from a row, which row.go defines: all players' inputs, encoded.
//   - packet.go is the format of packets, and track.go the numbered lists that they carry.
//   - peer.go is what players tell each other, and spectator.go what they tell spectators.
//   - leave.go agrees on the frame in which a player leaves. desync.go compares checksums.
//   - effects.go matches the events of frames that ran again with those of their earlier runs.
//   - record.go writes replays, and replay.go plays them.
package rollback
