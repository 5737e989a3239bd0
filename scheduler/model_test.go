package scheduler_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// A program describes a random system. Components are numbers: A, B, C and the sparse S.
type program struct {
	Stage, Every    int
	Priority        int // it may follow any system of its stage with a lower one
	After           []int
	Target          int // what its query visits
	Writes          bool
	With, Without   int // -1 for none
	Peek            int // read by Get, or -1
	Grain           int // 0 if it is not split
	Pinned          bool
	Exclusive       bool
	Sends, Reads    bool
	Mails, Collects bool
	Reduces         bool
	ReadsSum        bool
	IfSum           bool // runs only while the sum's last bit is clear
	Churn           int  // one row in so many records a command; 0 for none
	FailsIn         int  // a frame, or -1
	Panics          bool
}

const modelFrames = 5

func drawPrograms(t *rapid.T) []program {
	number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "") }
	oneIn := func(n int) bool { return number(1, n) == n }
	programs := make([]program, number(1, 12))
	for i := range programs {
		p := program{
			Stage: number(0, 1), Every: number(0, 2), Priority: number(0, 9),
			Target: number(0, 3), Writes: oneIn(2), With: number(0, 4) - 1, Without: number(0, 4) - 1, Peek: number(0, 4) - 1,
			Grain: []int{0, 1, 5, 16}[number(0, 3)], Pinned: oneIn(8), Exclusive: oneIn(12),
			Sends: oneIn(3), Reads: oneIn(3), Mails: oneIn(3), Collects: oneIn(2), Reduces: oneIn(4), ReadsSum: oneIn(4), IfSum: oneIn(6),
			Churn: []int{0, 2, 7}[number(0, 2)], FailsIn: -1, Panics: oneIn(2),
		}
		if oneIn(6) {
			p.FailsIn = number(0, modelFrames)
		}
		if p.Without == p.Target || p.Without == p.With {
			p.Without = -1
		}
		if p.With == p.Target {
			p.With = -1
		}
		if p.Exclusive || p.Writes && p.Peek == p.Target || p.Reads && p.Sends || p.Reduces && p.ReadsSum {
			p.Grain = 0
		}
		programs[i] = p
	}
	for i := range programs {
		for j, other := range programs {
			if p := &programs[i]; other.Stage == p.Stage && other.Priority < p.Priority && oneIn(6) {
				p.After = append(p.After, j)
			}
		}
	}
	mailed := false
	for _, i := range append(canonicalOrder(programs, 0), canonicalOrder(programs, 1)...) {
		programs[i].Collects = programs[i].Collects && mailed // Otherwise the order may be refused.
		mailed = mailed || programs[i].Mails
	}
	return programs
}

// A kind gives one component's generic functions a common shape.
type kind struct {
	read          ecs.Access
	with, without ecs.Filter
	query         func(w *ecs.World, writes bool, filters []ecs.Filter) (ecs.Query, walker)
	get           func(ecs.Scope, ecs.Entity) int
	add           func(*commands.List, ecs.Entity, int)
	remove        func(*commands.List, ecs.Entity)
}

// A walker calls f for each row, and stores the result if its query writes.
type walker func(scope ecs.Scope, f func(e ecs.Entity, n int) int)

func kindOf[T ~struct{ N int }]() kind {
	return kind{
		read: ecs.Read[T](), with: ecs.With[T](), without: ecs.Without[T](),
		query: func(w *ecs.World, writes bool, filters []ecs.Filter) (ecs.Query, walker) {
			term := ecs.Read[T]()
			if writes {
				term = ecs.Write[T]()
			}
			q := ecs.NewQuery1(w, term, filters...)
			return q, func(scope ecs.Scope, f func(ecs.Entity, int) int) {
				q.Each(scope, func(e ecs.Entity, v *T) {
					if n := f(e, A(*v).N); writes {
						*v = T{n}
					}
				})
			}
		},
		get:    func(scope ecs.Scope, e ecs.Entity) int { v, _ := ecs.Get[T](scope, e); return A(v).N },
		add:    func(list *commands.List, e ecs.Entity, n int) { commands.Add(list, e, T{n}) },
		remove: commands.Remove[T],
	}
}

var kinds = []kind{kindOf[A](), kindOf[B](), kindOf[C](), kindOf[S]()}

func modelWorld(t *rapid.T, entities int) (*ecs.World, []ecs.Entity) {
	w := ecs.NewWorld()
	var list commands.List
	if err := ecs.Register[S](w, ecs.Sparse()); err != nil {
		t.Fatal(err)
	}
	es := populate(w, entities)
	for i, e := range es {
		for k := 1; k < len(kinds); k++ {
			if i>>(k-1)&1 == 1 {
				kinds[k].add(&list, e, i*k)
			}
		}
	}
	if err := list.Apply(w); err != nil {
		t.Fatal(err)
	}
	return w, es
}

func (p *program) query(w *ecs.World) (ecs.Query, walker) {
	var filters []ecs.Filter
	if p.With >= 0 {
		filters = append(filters, kinds[p.With].with)
	}
	if p.Without >= 0 {
		filters = append(filters, kinds[p.Without].without)
	}
	return kinds[p.Target].query(w, p.Writes, filters)
}

// effects are where a job's results go.
type effects struct {
	list         *commands.List
	send, reduce func(int)
	mail         func(key uint64, n int)
	collect      func(key uint64) []int
}

func stir(a, b int) int { return (a*31 + b + 7) % 1_000_003 }

func addend(n int) energy { return energy(1 / float64(n+3)) }

func bitsOf(sum energy) int { return int(math.Float64bits(float64(sum)) % 1000) }

// visit is what a program does for one row. Input sums up the events and the resource that it has read.
func (p *program) visit(scope ecs.Scope, es []ecs.Entity, input int, out effects, e ecs.Entity, n int) int {
	n = stir(n, input)
	other := es[n%len(es)]
	if p.Peek >= 0 {
		n = stir(n, kinds[p.Peek].get(scope, other))
	}
	if p.Collects {
		for _, m := range out.collect(e.Bits()) {
			n = stir(n, m)
		}
	}
	if p.Mails {
		out.mail(other.Bits(), n)
	}
	if p.Sends && n%3 == 0 {
		out.send(n)
	}
	if p.Reduces {
		out.reduce(n)
	}
	if p.Churn > 0 && n%p.Churn == 0 {
		switch k := kinds[n/14%4]; n / 56 % 5 {
		case 0:
			k.add(out.list, commands.Spawn1(out.list, A{n}), n)
		case 1:
			out.list.Despawn(other)
		case 2:
			k.remove(out.list, e)
		case 3:
			k.add(out.list, other, n)
		default:
			k.add(out.list, e, n)
		}
	}
	return n
}

func dump(w *ecs.World, sum energy) (text string) {
	for _, k := range kinds {
		_, walk := k.query(w, false, nil)
		walk(w, func(e ecs.Entity, n int) int { text += fmt.Sprint(e, "=", n, " "); return n })
		text += "\n"
	}
	return fmt.Sprintln(text, w.Len(), sum)
}

// A recording is what the scheduler did: each frame's world and failures, and the rows in each job.
type recording struct {
	worlds []string
	cuts   [modelFrames][][]int
}

func schedule(t *rapid.T, programs []program, entities int, options ...scheduler.Option) *recording {
	w, es := modelWorld(t, entities)
	s := scheduler.New(w, options...)
	defer s.Close()
	r := new(recording)
	for i := range programs {
		for f := range r.cuts {
			r.cuts[f] = append(r.cuts[f], make([]int, 4096))
		}
		if err := s.Add(programs[i].system(w, es, i, r)); err != nil {
			t.Fatal(err)
		}
	}
	for range modelFrames {
		failed := failedSystems(s.Run(frame))
		sum, _ := ecs.GetResource[energy](w)
		r.worlds = append(r.worlds, fmt.Sprint(dump(w, sum), failed))
	}
	return r
}

func (p *program) system(w *ecs.World, es []ecs.Entity, index int, r *recording) system {
	q, walk := p.query(w)
	writer, reader, sum := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w), scheduler.NewSum[energy](w)
	sys := system{
		Name: fmt.Sprint(index), Stage: []scheduler.Stage{scheduler.Update, scheduler.PostUpdate}[p.Stage],
		Every: p.Every, Pinned: p.Pinned, Exclusive: p.Exclusive, Uses: uses(q),
	}
	if p.Grain > 0 {
		sys.Split, sys.Grain, sys.Uses = q, p.Grain, nil
	}
	use := func(used bool, access ecs.Access) {
		if used {
			sys.Uses = append(sys.Uses, access)
		}
	}
	use(p.Peek >= 0, kinds[max(p.Peek, 0)].read)
	use(p.Sends, writer)
	use(p.Reads, reader)
	mailWriter, mailReader := scheduler.NewMailWriter[int](w), scheduler.NewMailReader[int](w)
	use(p.Mails, mailWriter)
	use(p.Collects && !p.Exclusive, mailReader)
	use(p.Reduces, sum)
	use(p.ReadsSum, ecs.ReadResource[energy]())
	readSum := func(j *job) int { v, _ := ecs.GetResource[energy](j); return bitsOf(v) }
	if p.IfSum {
		sys.If = scheduler.Condition{Uses: uses(ecs.ReadResource[energy]()), Test: func(j *job) bool { return readSum(j)%2 == 0 }}
	}
	for _, first := range p.After {
		sys.After = append(sys.After, fmt.Sprint(first))
	}
	sys.Run = func(j *job) error {
		runtime.Gosched()
		input := index
		if p.ReadsSum {
			input = stir(input, readSum(j))
		}
		if p.Reads {
			for n := range reader.Read(j) {
				input = stir(input, n)
			}
		}
		out := effects{
			j.Commands(), func(n int) { writer.Send(j, n) }, func(n int) { sum.Add(j, addend(n)) },
			func(key uint64, n int) { mailWriter.Send(j, key, n) }, func(key uint64) []int { return mailReader.For(j, key) },
		}
		walk(j, func(e ecs.Entity, n int) int {
			r.cuts[j.FrameNumber()][index][j.Index()]++
			return p.visit(j, es, input, out, e, n)
		})
		if int(j.FrameNumber()) != p.FailsIn || j.Index() != j.Count()-1 {
			return nil
		}
		if p.Panics {
			explode()
		}
		return errBoom
	}
	return sys
}

// An interpreter runs programs one after another, on the world itself, with no scheduler.
// From the recording it takes only where jobs were cut, which decides the order of a sum.
type interpreter struct {
	w       *ecs.World
	es      []ecs.Entity
	events  []int
	mail    map[uint64][]int
	cursors map[int]int
	sum     energy
}

func canonicalOrder(programs []program, stage int) (order []int) {
	for i := 0; i < len(programs); i++ {
		unplaced := func(j int) bool { return !slices.Contains(order, j) }
		if programs[i].Stage == stage && unplaced(i) && !slices.ContainsFunc(programs[i].After, unplaced) {
			order, i = append(order, i), -1
		}
	}
	return order
}

func (m *interpreter) frame(t *rapid.T, programs []program, number int, cuts [][]int) string {
	var failed []string
	m.mail = map[uint64][]int{}
	for stage := 0; stage < 2 && failed == nil; stage++ {
		var lists []*commands.List
		for _, i := range canonicalOrder(programs, stage) {
			p := &programs[i]
			if number%max(p.Every, 1) != 0 || p.IfSum && bitsOf(m.sum)%2 != 0 {
				continue
			}
			recorded, ok := m.run(p, i, number, cuts[i])
			if lists = append(lists, recorded...); !ok {
				failed = append(failed, fmt.Sprint(i))
			}
		}
		for _, list := range lists {
			if err := list.Apply(m.w); err != nil {
				t.Fatal(err)
			}
		}
	}
	return fmt.Sprint(dump(m.w, m.sum), failed)
}

func (m *interpreter) run(p *program, index, frame int, cuts []int) (lists []*commands.List, ok bool) {
	input := index
	if p.ReadsSum {
		input = stir(input, bitsOf(m.sum))
	}
	if p.Reads {
		for _, n := range m.events[m.cursors[index]:] {
			input = stir(input, n)
		}
	}
	var sent []int
	var sum, part energy
	out := effects{send: func(n int) { sent = append(sent, n) }, reduce: func(n int) { part += addend(n) }}
	mailed := map[uint64][]int{}
	out.mail = func(key uint64, n int) { mailed[key] = append(mailed[key], n) }
	out.collect = func(key uint64) []int { return m.mail[key] }
	_, walk := p.query(m.w)
	left := 0
	walk(m.w, func(e ecs.Entity, n int) int {
		if left == 0 {
			left, sum, part, out.list = cuts[len(lists)], sum+part, 0, new(commands.List)
			lists = append(lists, out.list)
		}
		left--
		return p.visit(m.w, m.es, input, out, e, n)
	})
	if p.Grain == 0 || lists != nil { // with no rows, a split system is not called
		if frame == p.FailsIn {
			return nil, false
		}
		m.cursors[index], m.events = len(m.events), append(m.events, sent...)
		for key, values := range mailed {
			m.mail[key] = append(m.mail[key], values...)
		}
	}
	if p.Reduces {
		m.sum = sum + part
	}
	return lists, true
}

func TestRandomSchedulesMatchASerialInterpreter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		programs, entities := drawPrograms(t), 64-rapid.IntRange(0, 63).Draw(t, "fewer entities")
		t.Logf("%+v", programs)
		serial := schedule(t, programs, entities, scheduler.Workers(1))
		m := interpreter{cursors: map[int]int{}}
		m.w, m.es = modelWorld(t, entities)
		for f, got := range serial.worlds {
			if want := m.frame(t, programs, f, serial.cuts[f]); got != want {
				t.Fatalf("frame %d:\n%s\nwant:\n%s", f, got, want)
			}
		}
		for name, options := range map[string][]scheduler.Option{
			"2 workers":         {scheduler.Workers(2)},
			"8 checked workers": {scheduler.Workers(8), scheduler.Checked()},
			"a shuffle":         {scheduler.Shuffle(uint64(entities))},
		} {
			if got := schedule(t, programs, entities, options...); !slices.Equal(got.worlds, serial.worlds) {
				t.Fatalf("with %s:\n%s\nwant:\n%s", name, got.worlds, serial.worlds)
			}
		}
	})
}
