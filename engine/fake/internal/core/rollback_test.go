package core

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// busyModel has tokens that fork, join, loop, call, compensate and get interrupted. Listeners are the places to fail.
func busyModel() []string {
	const listeners = `<extensionElements><c:executionListener event="start" class="Trap"/><c:executionListener event="end" class="Trap"/>
		</extensionElements>`
	book, link := undoable("book")
	return []string{
		processXML("p", listeners, ends, `<parallelGateway id="fork"/><parallelGateway id="join">`+listeners+`</parallelGateway>
			<userTask id="ask" c:asyncAfter="true">`+listeners+`</userTask>
			<callActivity id="call" calledElement="q"><extensionElements><c:in variables="all"/><c:out variables="all"/></extensionElements>
				<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics></callActivity>
			<boundaryEvent id="failed" attachedToRef="call">`+listeners+`<errorEventDefinition/></boundaryEvent>
			<subProcess id="sub">`+listeners+`<startEvent id="in"/>`+book+path("in book")+link+`</subProcess>
			<boundaryEvent id="tick" attachedToRef="sub" cancelActivity="false">`+listeners+after("PT1M")+`</boundaryEvent>
			<intermediateThrowEvent id="undo">`+listeners+`<compensateEventDefinition/></intermediateThrowEvent>
			<subProcess id="onMessage" triggeredByEvent="true">`+listeners+`
				<startEvent id="message" isInterrupting="false"><messageEventDefinition messageRef="m"/></startEvent></subProcess>
			<subProcess id="onCondition" triggeredByEvent="true">`+listeners+`<startEvent id="condition">
				<conditionalEventDefinition><condition>${v0 == 3}</condition></conditionalEventDefinition></startEvent></subProcess>`,
			path("start fork ask join undo end"), path("fork call join"), path("fork sub join")),
		processXML("q", listeners, `<startEvent id="begin"/>`, external("work", listeners), path("begin work")),
	}
}

// randomCommand chooses a command by looking at one engine. It can run on any.
func randomCommand(random *rand.Rand, e *Engine) func(*Engine) error {
	var vars Vars
	for range random.IntN(12) {
		vars = vars.put(fmt.Sprint("v", random.IntN(24)), number("", random.Int32N(9)).Value)
	}
	task, instance := anyOf(random, e.externalTasks.all), anyOf(random, e.executions.all)
	userTask, job := anyOf(random, e.userTasks.all), anyOf(random, e.jobs.all)
	commands := []func(*Engine) error{
		func(e *Engine) error {
			_, err := e.Start(epoch, e.LatestDefinition("p", ""), StartRequest{Variables: vars, BusinessKey: new("key")})
			return err
		},
		func(e *Engine) error {
			_, err := e.Correlate(epoch, Message{Name: new("m"), BusinessKey: new("key"), All: true, Variables: vars})
			return err
		},
		func(e *Engine) error { return e.Lock(epoch, task, worker, 1) },
		func(e *Engine) error { return e.Lock(epoch, task, worker, 1) },
		func(e *Engine) error { return e.Complete(epoch, task, worker, vars, vars) },
		func(e *Engine) error { return e.Complete(epoch, task, worker, nil, nil) },
		func(e *Engine) error { return e.Fail(epoch, task, worker, Failure{Variables: vars}) },
		func(e *Engine) error { return e.ThrowError(epoch, task, worker, new("oops"), nil, vars) },
		func(e *Engine) error { return e.CompleteUserTask(epoch, userTask, vars) },
		func(e *Engine) error { return e.ModifyVariables(epoch, instance, true, vars, []string{"v1", "v2"}) },
		func(e *Engine) error { return e.DeleteInstance(epoch, instance, DeleteOptions{}) },
		func(e *Engine) error { return e.do(epoch, func() { runIfThere(e.Job(ParseID(job))) }) },
	}
	return commands[random.IntN(len(commands))]
}

func runIfThere(job *Job) {
	if job != nil {
		job.run()
	}
}

func anyOf[T any, P entity[T]](random *rand.Rand, all func(func(P) bool)) string {
	list := slices.Collect(all)
	if len(list) == 0 {
		return ""
	}
	return list[random.IntN(len(list))].header().ID.String()
}

// One engine tries each command with a failure at every listener in turn; its twin never sees a failure.
func TestFailedCommandLeavesNoTrace(t *testing.T) {
	resources := []Resource{{Program: compile(t, busyModel()...)}}
	errTrap, failures := errors.New("trap"), 0
	for seed := range uint64(12) {
		countdown := -1
		config := Config{FindStub: func(need Need) Stub {
			if need.Kind == Bean { // here a missing variable
				return nil
			}
			return func(*StubCall) error {
				if countdown--; countdown == 0 {
					return errTrap
				}
				return nil
			}
		}}
		tried, twin := New(config), New(config)
		for _, e := range []*Engine{tried, twin} {
			if _, err := e.Deploy(epoch, DeployRequest{Resources: resources}); err != nil {
				t.Fatal(err)
			}
		}
		random := rand.New(rand.NewPCG(seed, 0))
		for step := range 100 {
			command := randomCommand(random, twin)
			var err error
			for trap := 1; ; trap++ {
				countdown = trap
				if err = command(tried); !errors.Is(err, errTrap) {
					break
				}
				tried.lastID = twin.lastID // used ids are the one trace, on purpose
				failures++
			}
			countdown = -1
			if want := command(twin); fmt.Sprint(err) != fmt.Sprint(want) || err != nil && asError(err).Unsupported {
				t.Fatalf("seed %d, step %d: the error is %v, and the twin's %v", seed, step, err, want)
			}
		}
		if fingerprint(tried) != fingerprint(twin) {
			t.Fatalf("seed %d: the failed commands left a trace", seed)
		}
	}
	if failures < 1000 {
		t.Errorf("only %d commands were made to fail", failures)
	}
}

// fingerprint writes out every field of every entity and index of an engine.
func fingerprint(e *Engine) string {
	scratch := map[string]bool{
		"config": true, "lastID": true, "command": true, "found": true, "slab": true, "touched": true, "saved": true, "byName": true, "aftermath": true,
	}
	var out strings.Builder
	seen := map[[2]any]int{}
	var write func(v reflect.Value)
	write = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			key := [2]any{v.Type(), v.Pointer()}
			switch elem := v.Type().Elem(); {
			case v.IsNil() || elem == reflect.TypeFor[process]() || elem == reflect.TypeFor[Activity]() ||
				strings.HasSuffix(elem.PkgPath(), "bpmn"):
				fmt.Fprint(&out, v.Pointer(), " ")
			case elem.Kind() != reflect.Struct:
				write(v.Elem())
			case seen[key] == 0:
				seen[key] = len(seen) + 1
				write(v.Elem())
			default:
				fmt.Fprint(&out, "#", seen[key], " ")
			}
		case reflect.Struct:
			for i := range v.NumField() {
				if !scratch[v.Type().Field(i).Name] {
					write(v.Field(i))
				}
			}
		case reflect.Slice:
			for i := range v.Len() {
				write(v.Index(i))
			}
			out.WriteString("; ")
		case reflect.Map:
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			for _, key := range keys {
				write(v.MapIndex(key))
			}
		default:
			fmt.Fprint(&out, v, " ")
		}
	}
	write(reflect.ValueOf(e))
	return out.String()
}
