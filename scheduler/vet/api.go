package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// This file is all that the analyzer knows of Weft's API, by the names that nameOf gives.
// A function that is not listed is only checked for its scope. An Access that is not listed may grant anything.

const module = "github.com/weft-ecs/weft/"

// rights are what a system may do with a type.
type rights uint16

const (
	mayAsk rights = 1 << iota
	mayRead
	mayWrite
	mayToggle
	mayReadResource
	mayWriteResource
	mayClaim
	mayRank

	writeRights = mayWrite | mayToggle | mayWriteResource
)

// A need is the right that a function needs to its first type argument.
type need struct {
	right       rights
	verb        string
	declaration string // declaration is the function of ecs that declares it.
}

var (
	asking          = need{mayAsk, "asks for", "With"}
	reading         = need{mayRead, "reads", "Read"}
	writing         = need{mayWrite, "writes", "Write"}
	toggling        = need{mayToggle, "writes", "Write"}
	readingResource = need{mayReadResource, "reads resource", "ReadResource"}
	writingResource = need{mayWriteResource, "writes resource", "WriteResource"}
)

var needs = map[string]need{
	"ecs.Has": asking, "ecs.Targets": asking, "ecs.Sources": asking,
	"ecs.TargetCount": asking, "ecs.TargetAt": asking, "ecs.SourceCount": asking, "ecs.SourceAt": asking,
	"ecs.Get": reading, "ecs.NewLookup": reading, "ecs.Enabled": reading, "ecs.GetRelation": reading,
	"ecs.ChangesSince": reading, "ecs.Holders": reading, "ecs.Groups": reading,
	"ecs.Mut": writing, "ecs.MutRelation": writing,
	"ecs.SetEnabled":  toggling,
	"ecs.GetResource": readingResource,
	"ecs.SetResource": writingResource, "ecs.MutResource": writingResource, "ecs.RemoveResource": writingResource,
}

// contestNeeds are the rights that the methods of a contest need to it. Their declarations are methods of the contest too.
var (
	claiming = need{mayClaim, "makes a claim in", "Writer"}
	ranking  = need{mayRank, "asks for the result of", "Reader"}

	contestNeeds = map[string]need{
		"systems.Contest.Claim": claiming, "systems.Contest.Rank": ranking, "systems.Contest.Count": ranking, "systems.Contest.Claimant": ranking,
	}
)

// A toolKind describes an Access that a system calls methods of, and so must declare.
type toolKind struct {
	noun   string
	byType bool // byType says that any other of the same type will do in its place.
	always bool // always says that an exclusive system must declare it too.
	sends  bool
}

var toolKinds = map[string]toolKind{
	"ecs.Query":                {noun: "query"},
	"ecs.EventReader":          {noun: "reader"},
	"ecs.EventWriter":          {noun: "writer", byType: true, sends: true},
	"scheduler.MailReader":     {noun: "reader", byType: true},
	"scheduler.MailWriter":     {noun: "writer", byType: true, sends: true},
	"scheduler.Reducer":        {noun: "reducer", always: true, sends: true},
	"scheduler/cluster.Input":  {noun: "input", byType: true},
	"scheduler/cluster.Output": {noun: "output", byType: true, sends: true},
	"scheduler.Inbox":          {noun: "inbox", always: true},
}

var (
	// filterFuncs make a filter on their type argument.
	filterFuncs = names(`ecs.(With|Without|Added|Changed|WithDisabled)`)
	// typeFilters make a filter on a type that is known only at run time.
	typeFilters = names(`ecs.Type.(With|Without|Added|Changed|WithDisabled)`)
	// recordable functions take the world, and have a twin of the same name in commands.
	recordable = names(`ecs.((Spawn|Add|Remove)(Bundle)?(Batch)?|Relate|Unrelate|SetParent|Instantiate(With)?|Clone|Unpack)`,
		`ecs.World.(Spawn|Despawn|DespawnBatch|SetEntityEnabled)`)
	// betweenStages functions take the world, and are refused while systems run.
	betweenStages = names(`ecs.(Type.)?(New(Query|TypeQuery|EventReader|EventWriter|RemovalReader|Prefab)|On(Add|Remove|Relate|Unrelate))`,
		`ecs.(Register|Reserve|(Type.)?Migrate|DiscardOnLoad|Define|Pack)`, `commands.List.Apply`,
		`ecs.World.(Seal|Checksum|Shrink|ReserveEntities|NextVersion|KeepVersions|Components|Resources|Memory)`,
		`scheduler.(New(Sum|Min|Max|Append|Reducer|MailReader|MailWriter)?|RunOnce)`)
	// betweenFrames methods of a world or a scheduler are refused even in its exclusive systems.
	betweenFrames = names(`ecs.World.(Save|Load|Snapshot|Restore)`,
		`scheduler.Scheduler.(Add|AddStage|Remove|SetEnabled|SetCondition|SetProfiling|SetSeed|Run|RunStage|Graph|Timeline)`)
	// onlyInRun functions are refused in conditions and in the pieces of a parallel loop.
	onlyInRun = names(`scheduler.(Job.Commands|Job.AfterFrame|SetState|Reducer.Add|Inbox.Drain|MailWriter.Send)`, `ecs.EventWriter.Send`,
		`scheduler/cluster.(Input.Read|Output.Send)`, `systems.Contest.Claim`)
	// anyJob methods work on a job that waits for its pieces.
	anyJob = names(`scheduler.Job.(Index|Count|FrameNumber|StepNumber|Alpha)`)
	// callsBack functions call their function arguments before they return, and on the same goroutine.
	callsBack = names(`ecs.(Type)?Query.\w+`, `ecs.(Type.)?(ChangesSince|DespawnedSince)`, `(systems.Grid|systems/space.Points).Nearest`, `(slices|sort|maps).\w+`)
	// loops call their last argument for each row.
	loops = names(`ecs.Query.Each\w*`)
	// copying functions return a copy of a value in the world, and mutating ones a pointer to it.
	copying  = names(`ecs.(Get|GetRelation|GetResource|Lookup.Get)`)
	mutating = names(`ecs.Mut(Relation|Resource)?`)
	// ordered functions have another effect when they are called in another order.
	ordered = names(`(ecs|commands).((Spawn|Add|Remove)(Bundle)?(Batch)?|Relate|SetParent|Instantiate(With)?|Clone|Unpack)`,
		`(ecs.World|commands.List).(Spawn|Despawn|DespawnBatch)`, `(ecs.Type|commands.List).(Add|Remove|Relate)`,
		`(ecs.EventWriter|scheduler.MailWriter|scheduler/cluster.Output).Send`)
	// storing functions keep their last argument as it is, with any placeholder in it.
	storing = names(`(ecs.EventWriter|scheduler.MailWriter).Send`, `ecs.SetResource`, `scheduler.Reducer.Add`)
	// ofComponents functions have components as their type arguments.
	ofComponents = names(`(ecs|commands).((Spawn|Add|Remove)(Batch)?|Relate|SetEnabled)`,
		`ecs.(Read|Write|With|Without|Added|Changed|Get|Mut|Has|NewLookup|OnAdd|OnRemove)`)

	// writesFirst functions write to what their receiver, or else their first argument, refers to.
	writesFirst = names(`copy|clear|delete`, `slices.(Sort|SortFunc|SortStableFunc|Reverse|(Delete|Compact)(Func)?|Insert|Replace)`,
		`sort.(Slice|SliceStable|Ints|Strings|Float64s)`, `maps.(Copy|DeleteFunc|Insert)`, `systems/vector.(AddScaled|Scale)`,
		`math/rand(/v2)?.Rand.\w+`, `scheduler.Stream.For`, `(bytes.Buffer|strings.Builder).(Write\w*|Reset)`)
	// writesSlices methods write into the slices of their receiver, which a copy of it shares.
	writesSlices = names(`systems/space.(Points|Cells|Raster).(Move|MoveToEmpty|Set|Add|Remove)`)
	// synchronizing functions may make it safe to use a shared variable afterwards.
	synchronizing = names(`\S*.(Try)?R?Lock`, `\S*.Acquire`, `sync/atomic.\S*CompareAndSwap\w*`)
	unlocking     = names(`sync.(RW)?Mutex.R?Unlock`)
	clock         = names(`time.(Now|Since|Until)`)
	anyRandom     = names(`math/rand(/v2)?.\w+`)
	newRandom     = names(`math/rand(/v2)?.New\w*`)
	drawing       = names(`math/rand(/v2)?.Rand.\w+`)
)

// names returns a test for whole names that match one of some patterns, in which a dot stands for itself.
func names(patterns ...string) func(string) bool {
	return regexp.MustCompile(`^(` + strings.ReplaceAll(strings.Join(patterns, "|"), ".", `\.`) + `)$`).MatchString
}

// nameOf returns a name such as "ecs.Get", "ecs.Query.Each" or "math/rand.Int". It leaves out Weft's module,
// and the digits that end a name, so that all arities have one.
func nameOf(obj types.Object) string {
	if obj == nil {
		return ""
	}
	name := strings.TrimRight(obj.Name(), "0123456789")
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		return strings.Replace(typeName(fn.Signature().Recv().Type()), "ecs.query", "ecs.Query", 1) + "." + name
	}
	if obj.Pkg() == nil {
		return name
	}
	path, ours := strings.CutPrefix(obj.Pkg().Path(), module)
	if top, _, _ := strings.Cut(path, "/"); !ours && (inWeft(top) || top == "systems") {
		path = "./" + path // The user's module has the name of one of Weft's packages.
	}
	return path + "." + name
}

// typeName is nameOf for a named type or a pointer to one, and "" for other types.
func typeName(t types.Type) string {
	if named := namedOf(t); named != nil {
		return nameOf(named.Obj())
	}
	return ""
}

// callName is nameOf for the function or built-in that a node calls, and "" if it calls neither.
func (x *index) callName(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		switch callee := typeutil.Callee(x.info, call).(type) {
		case *types.Func, *types.Builtin:
			return nameOf(callee)
		}
	}
	return ""
}

// inWeft reports whether a name from nameOf belongs to one of the packages that take scopes.
func inWeft(name string) bool {
	pkg, _, _ := strings.Cut(name, ".")
	return pkg == "ecs" || pkg == "commands" || pkg == "scheduler" || pkg == "scheduler/cluster" || contestNeeds[name].right != 0
}
