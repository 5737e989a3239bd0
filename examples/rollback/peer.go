package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

const tick, delay = time.Second / 60, 2

// bot stands in for a keyboard. It keeps to each input for ten frames.
func bot(player int, frame uint64) Input {
	random := rand.New(rand.NewPCG(uint64(player), frame/10))
	return Input{Thrust: random.Int32N(5) - 2, Fire: random.Int32N(3) == 0}
}

func play() error {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Seed(7))
	defer s.Close()
	if err := setup(w, s); err != nil {
		return err
	}
	session, err := rollback.NewSession[Input](w, s, rollback.Config{Players: players, Local: *player, Delta: tick, Delay: delay})
	if err != nil {
		return err
	}
	explosions := map[rollback.Status]int{}
	rollback.OnEffect(session, func(e rollback.Effect[Explosion]) { explosions[e.Status]++ })
	if *record != "" && *player == 0 {
		file, err := os.Create(*record)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := session.Record(file); err != nil {
			return err
		}
	}
	if err := exchange(session); err != nil {
		return err
	}
	confirmed, checksum := session.Confirmed()
	log.Printf("player %d: checksum %016x after %d frames, %d rollbacks, explosions %v", *player, checksum, confirmed, session.Stats().Rollbacks, explosions)
	return nil
}

// exchange runs the match. It stays for some ticks after the end, because the others may lack its last packets.
func exchange(session *rollback.Session[Input]) error {
	socket, err := net.ListenPacket("udp4", *listen)
	if err != nil {
		return err
	}
	defer socket.Close()
	fmt.Println(socket.LocalAddr())
	conn, peers := socket.(*net.UDPConn), make([]netip.AddrPort, players)
	for i := range peers {
		var address string
		_, scanErr := fmt.Scan(&address)
		if peers[i], err = netip.ParseAddrPort(address); err != nil {
			return fmt.Errorf("player %d's address: %w", i, cmp.Or(scanErr, err))
		}
	}

	var silence [players]time.Duration
	for buffer, stay := make([]byte, 1500), *lag+10*tick; stay > 0; {
		if err := conn.SetReadDeadline(time.Now().Add(tick)); err != nil {
			return err
		}
		for {
			n, address, err := conn.ReadFromUDPAddrPort(buffer)
			if err != nil {
				break
			}
			if from := slices.Index(peers, address); from >= 0 && session.Receive(from, buffer[:n]) == nil {
				silence[from] = 0
			}
		}
		if frame := session.Stats().Frames; frame < *frames {
			_, err = session.Advance(bot(*player, frame))
		} else {
			err = session.Correct()
		}
		for to, address := range peers {
			if to == *player {
				continue
			}
			packet := slices.Clone(session.Packet(to))
			time.AfterFunc(*lag, func() { _, _ = conn.WriteToUDPAddrPort(packet, address) }) // A failure is one more lost packet.
			if silence[to] += tick; silence[to] > 10*time.Second {
				err = cmp.Or(err, session.Drop(to))
			}
		}
		if err != nil {
			return err
		}
		if session.Stats().Verified == *frames {
			stay -= tick
		}
	}
	return nil
}
