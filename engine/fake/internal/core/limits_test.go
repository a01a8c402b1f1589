package core

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

func TestLimitsRollBack(t *testing.T) {
	for name, test := range map[string]struct{ parts, want string }{
		"loop": {`<task id="a"/><task id="b"/>` + path("start a b a"), "does not reach a wait state"},
		"growing loop": {
			`<task id="a"/><inclusiveGateway id="fork"/><userTask id="wait"/>` + path("start a fork a") + path("fork wait"),
			"does not reach a wait state",
		},
		"condition that sets itself off": {
			`<intermediateCatchEvent id="again"><conditionalEventDefinition><condition>${execution.setVariable('a', 1) == null}</condition>
			</conditionalEventDefinition></intermediateCatchEvent>` + path("start again"),
			"nested more than 1000 deep",
		},
		"text that doubles": {
			`<serviceTask id="a" c:expression="-${execution.getVariable('x')}${execution.getVariable('x')}" c:resultVariable="x"/>` + path("start a a"),
			`the variable "x" grows past 64 MiB`,
		},
		"list that nests": {
			`<task id="a"><extensionElements><c:inputOutput><c:outputParameter name="x"><c:list><c:value>${execution.getVariable('x')}</c:value>
			</c:list></c:outputParameter></c:inputOutput></extensionElements></task>` + path("start a a"),
			"nests over 1000 deep",
		},
		"list that doubles": {
			`<task id="a"><extensionElements><c:inputOutput><c:outputParameter name="x"><c:list><c:value>${execution.getVariable('x')}</c:value>
			<c:value>${execution.getVariable('x')}</c:value></c:list></c:outputParameter></c:inputOutput></extensionElements></task>` + path("start a a"),
			"holds over 2000000 values",
		},
		"recursion": {`<callActivity id="again" calledElement="p"/>` + path("start again"), "nested more than 1000 deep"},
		"recursion in a multi-instance": {
			`<callActivity id="again" calledElement="p"><multiInstanceLoopCharacteristics><loopCardinality>10000</loopCardinality>
			</multiInstanceLoopCharacteristics></callActivity>` + path("start again"),
			"does not reach a wait state",
		},
		"multi-instance": {
			external("work", fmt.Sprintf(`<multiInstanceLoopCharacteristics><loopCardinality>%d</loopCardinality>
				</multiInstanceLoopCharacteristics>`, MaxInstances+1)) + path("start work"),
			"the limit is 100000",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, ends, test.parts)
			_, err := r.tryStart()
			if r.wantError(err, test.want); !asError(err).Unsupported {
				t.Error("the error does not say that it is the fake's own")
			}
			for p := range r.HistoricInstances() {
				t.Errorf("instance %s is left", p.ID)
			}
		})
	}
}

func TestALoopMayForkManyTokens(t *testing.T) {
	r := newRig(t, ends, `<serviceTask id="count" c:expression="${n - 1}" c:resultVariable="n"/><parallelGateway id="fork"/>
		<exclusiveGateway id="more"/>`, external("work"), path("start count fork work"), path("fork more"),
		flowIf("more", "count", "${n > 0}"), flowIf("more", "end", "${n == 0}"))
	r.start(number("n", 10_000))
	if got := len(slices.Collect(r.ExternalTasks())); got != 10_000 {
		t.Errorf("%d tasks, want 10000", got)
	}
}

func TestFinishedInstanceTakesLittleMemory(t *testing.T) {
	const instances, budget = 5_000, 2 << 10
	resources := []Resource{{Program: compile(t, processXML("p", ends, external("work"), path("start work end")))}}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	e, err := runInstances(resources, instances)
	if err != nil {
		t.Fatal(err)
	}
	each := (heap() - before) / instances
	if t.Logf("%d bytes an instance", each); each > budget {
		t.Errorf("want at most %d", budget)
	}
	runtime.KeepAlive(e)
}
