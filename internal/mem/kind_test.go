package mem

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"unsafe"
	"weak"
)

type everyPointer struct {
	Flag    bool
	Text    string
	Slice   []int
	Boxed   any
	Map     map[int]int
	Nested  [2]struct{ N, To *int }
	Between [3]uint16
}

func everyPointerOf(n int) (v everyPointer) {
	v = everyPointer{n%2 == 0, strconv.Itoa(1000 + n), []int{n}, [2]int{n}, map[int]int{n: n}, v.Nested, [3]uint16{2: uint16(n)}}
	v.Nested[1].To = new(n)
	return v
}

func bytesOf[T any](n int) (v T) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v))
	for i := range bytes {
		bytes[i] = byte(n + 7*i + 1)
	}
	return v
}

func expectEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// testKind does each operation on an array of a kind, and the same in plain Go on a slice.
func testKind[T any](t *testing.T, valueOf func(int) T) {
	t.Helper()
	const n = 100
	for way, k := range map[string]*Kind{"KindOf": KindOf[T](), "KindFor": KindFor(reflect.TypeFor[T]())} {
		t.Run(fmt.Sprint(way, " ", k.Size), func(t *testing.T) {
			p, want := k.Alloc(n), make([]T, n)
			got, at := unsafe.Slice((*T)(p), n), func(i int) unsafe.Pointer { return k.Offset(p, i) }
			expectEqual(t, "a new array", got, want)
			check := func(what string, do, plainly func()) {
				t.Helper()
				for i := range n {
					got[i], want[i] = valueOf(i), valueOf(i)
				}
				do()
				plainly()
				expectEqual(t, "the array after "+what, got, want)
			}
			check("an overlapping Copy up", func() { k.Copy(at(3), at(0), 50) }, func() { copy(want[3:], want[:50]) })
			check("an overlapping Copy down", func() { k.Copy(at(0), at(3), 50) }, func() { copy(want, want[3:53]) })
			check("CopyOne", func() { k.CopyOne(at(1), at(9)); k.CopyOne(at(2), at(2)) }, func() { want[1] = want[9] })
			check("ShiftOne", func() { k.ShiftOne(at(1), at(5), at(9)) }, func() { want[1], want[5] = want[5], want[9] })
			check("Clear", func() { k.Clear(at(4), 10) }, func() { clear(want[4:14]) })
			for _, count := range []int{0, 1, 2, 17, 32, 33} {
				for _, step := range []int{0, 1, -1, 2} {
					from := 34 + max(0, -step*40)
					check(fmt.Sprint("a Fill of ", count, " by steps of ", step),
						func() { k.Fill(at(1), Values{at(from), uintptr(step) * k.Size}, count) },
						func() {
							for i := range count {
								want[1+i] = want[from+i*step]
							}
						})
				}
			}
			expectEqual(t, "a boxed value", k.Box(Cell{at(99)}), any(valueOf(99)))
		})
	}
}

func TestKindsCopyAsGoDoes(t *testing.T) {
	testKind(t, bytesOf[struct{}])
	testKind(t, bytesOf[byte])
	testKind(t, bytesOf[int32])
	testKind(t, bytesOf[int64])
	testKind(t, bytesOf[[3]int32])
	testKind(t, bytesOf[[4]int32])
	testKind(t, bytesOf[[37]byte])
	testKind(t, func(n int) string { return strconv.Itoa(1000 + n) })
	testKind(t, everyPointerOf)
}

func TestAReflectedKindFindsEveryPointer(t *testing.T) {
	type mixed struct {
		N     uintptr
		Text  string
		Pairs [2]struct {
			F func()
			N uintptr
		}
		Err   error
		Slice []int
		None  [0]*int
		C     chan int
	}
	want := []bool{false, true, false, true, false, true, false, true, true, true, false, false, true}
	expectEqual(t, "the words", newReflectedOps(reflect.TypeFor[mixed]()).isPointer, want)
}

func TestTheCollectorSeesWhatAKindHolds(t *testing.T) {
	type holder struct{ To *[64]int }
	for _, k := range []*Kind{KindOf[holder](), KindFor(reflect.TypeFor[holder]())} {
		p := k.Alloc(2)
		target := func() weak.Pointer[[64]int] {
			v := holder{new([64]int)}
			k.Assign(Cell{k.Offset(p, 1)}, CellOf(&v))
			return weak.Make(v.To)
		}()
		runtime.GC()
		expectEqual(t, "being kept", target.Value() != nil, true)
		k.Release(p, 2)
		runtime.GC()
		expectEqual(t, "being kept after Release", target.Value() != nil, false)
		runtime.KeepAlive(p)
	}
}

func TestVectorAgreesWithASlice(t *testing.T) {
	for _, k := range []*Kind{KindOf[string](), KindFor(reflect.TypeFor[string]())} {
		v := Vector{Kind: k}
		var want []string
		check := func(what string) {
			t.Helper()
			all := Slice[string](v.Values(), v.cap)
			expectEqual(t, "the values after "+what, slices.Equal(all[:v.Len()], want), true)
			expectEqual(t, "a string past the end after "+what, slices.ContainsFunc(all[v.Len():], func(s string) bool { return s != "" }), false)
		}
		for i := range 20 {
			Push(&v, strconv.Itoa(i))
			want = append(want, strconv.Itoa(i))
		}
		check("Push")
		v.Append(Repeat(CellOf(new("x"))), 40)
		*As[string](v.Extend()) = "y"
		want = slices.Concat(want, slices.Repeat([]string{"x"}, 40), []string{"y"})
		check("Append and Extend")
		v.DropFront(7)
		v.Truncate(20)
		want = want[7:27]
		check("DropFront and Truncate")
		tail := v.Tail(18)
		expectEqual(t, "the tail", Slice[string](tail.Values(), tail.Len()), want[18:])
		other := VectorOf(k, []string{"a", "b"})
		v.Take(&other)
		v.Shrink()
		want = append(want, "a", "b")
		check("Take and Shrink")
		expectEqual(t, "the sizes", []int{other.Len(), v.Bytes()}, []int{0, len(want) * int(k.Size)})
		v.Reset(k)
		want = nil
		check("Reset")
	}
}
