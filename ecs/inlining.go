package ecs

// Generic code is compiled in the user's package. There the compiler can inline a plain function
// of an internal package only if package ecs has passed its body on, and it passes on only those
// that it has inlined itself. So this function, which nothing calls and the linker drops,
// uses each generic function that is called once for each entity. It makes them two to three times faster.
func inlineHotPaths(w *World, e Entity, q *Query1[int], events *EventWriter[int]) { //nolint:unused // see above
	_, _ = Add(w, e, 0), Remove[int](w, e)
	_, _ = Get[int](w, Spawn1(w, 0))
	_ = AddBundle(w, SpawnBundle(w, struct{}{}), struct{}{})
	SpawnBundleBatch(w, nil, struct{}{})
	_, _ = RemoveBundle[struct{}](w, e), InstantiateWith(w, nil, struct{}{})
	_, _ = NewLookup[int](w).Get(e)
	_, _ = Mut[int](w, e), Has[int](w, e)
	_, _ = SetEnabled[int](w, e, true), Enabled[int](w, e)
	_, _ = TargetAt[int](w, e, 0), TargetCount[int](w, e)
	_, _ = q.Get(w, e)
	q.Each(w, func(Entity, *int) {})
	q.Chunks(w, func([]Entity, []int) {})
	_ = Field[int]{}.In(Column{}).At(0)
	events.Send(w, 0)
}
