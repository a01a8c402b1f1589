package modelgen

// scope is a process or subprocess under construction.
type scope struct {
	*generator
	node        *node
	depth       int
	compensable []string // the ids of its activities that have something to compensate
	events      map[string]bool
}

// A path is given by its last node, which is nil once the path has ended.

func (s *scope) element(tag, stem string, attrs ...string) *node {
	id := s.id(stem)
	n := newNode(tag, "id", id).set(attrs...)
	n.id = id
	if s.chance(15) {
		n.set("name", "The "+id)
	}
	s.node.add(n)
	return n
}

func (s *scope) connect(from, to *node) *node {
	id := s.id("f")
	flow := newNode("sequenceFlow", "id", id, "sourceRef", from.id, "targetRef", to.id)
	flow.id = id
	if s.chance(20) {
		s.listen(flow, "take")
	}
	s.node.add(flow)
	return flow
}

// then appends a node to a path.
func (s *scope) then(last, next *node) *node {
	s.connect(last, next)
	return next
}

// fill runs a path from a start event to an end, and adds event subprocesses.
func (s *scope) fill(start *node) {
	s.finish(s.sequence(start, 1+s.IntN(3)+2*max(0, 1-s.depth)))
	for s.depth < 3 && s.budget > -4 && s.maybe("eventsubprocess", 45) {
		s.eventSubprocess()
	}
}

func (s *scope) sequence(last *node, length int) *node {
	for i := 0; i < length && last != nil && (i == 0 || s.budget > 0); i++ {
		last = s.block(last)
	}
	return last
}

func (s *scope) finish(last *node) {
	if last != nil {
		s.connect(last, s.end())
	}
}

func (s *scope) block(last *node) *node {
	if s.budget--; s.budget < 0 {
		return s.then(last, s.wait())
	}
	switch kind := s.some("", "", "", "", "exclusive", "parallel", "parallel", "inclusive", "eventgateway", "fork", "loop",
		"timer", "message", "signal", "conditional", "escalation", "compensation", "link"); kind {
	case "":
		return s.activity(last)
	case "exclusive", "parallel", "inclusive":
		return s.split(s.then(last, s.gateway(kind)), kind)
	case "fork":
		return s.split(s.then(last, s.task()), kind)
	case "eventgateway":
		return s.race(last)
	case "loop":
		return s.loop(last)
	case "link":
		name := s.id("link")
		s.connect(last, s.element("intermediateThrowEvent", "Jump").add(newNode("linkEventDefinition", "name", name)))
		return s.element("intermediateCatchEvent", "Land").add(newNode("linkEventDefinition", "name", name))
	default:
		return s.then(last, s.intermediate(kind))
	}
}

func (s *scope) gateway(kind string) *node {
	gateway := s.element(kind+"Gateway", "Gate")
	if s.chance(40) {
		s.async(gateway)
		s.listen(gateway, "start", "end")
	}
	return gateway
}

// split runs branches from a node, and mostly joins them as it split them.
func (s *scope) split(from *node, kind string) *node {
	var ends []*node
	branches := 2 + s.IntN(4)/3
	for i := range branches {
		first := len(s.node.children)
		last := s.sequence(from, 1+s.IntN(2))
		switch flow := s.flowFrom(from, first); {
		case kind == "parallel" || kind != "exclusive" && s.chance(30):
		case i == branches-1 && s.chance(80):
			from.set("default", flow.id)
		default:
			flow.add(textNode("conditionExpression", s.condition()))
		}
		if s.chance(12) {
			s.finish(last)
		} else if last != nil {
			ends = append(ends, last)
		}
	}
	if kind == "fork" || s.chance(12) {
		kind = s.some("", "exclusive", "parallel", "inclusive")
	}
	return s.join(ends, kind)
}

// flowFrom finds the flow that leaves a node, among the children from index first on.
func (s *scope) flowFrom(from *node, first int) *node {
	for _, child := range s.node.children[first:] {
		if child.tag == "sequenceFlow" && child.attrs[3] == from.id {
			return child
		}
	}
	panic("every block begins with a flow from the node before it")
}

// join merges paths at a gateway of that kind, or at a task if kind is "".
func (s *scope) join(ends []*node, kind string) *node {
	if len(ends) == 0 {
		return nil
	}
	var merge *node
	if kind == "" {
		merge = s.wait()
	} else {
		merge = s.gateway(kind)
	}
	for _, last := range ends {
		s.connect(last, merge)
	}
	return merge
}

func (s *scope) race(last *node) *node {
	gateway := s.then(last, s.element("eventBasedGateway", "Race"))
	taken := map[string]bool{}
	var ends []*node
	for range 2 + s.IntN(2) {
		if definition := s.trigger(pick(s, "timer", "message", "signal", "conditional"), taken); definition != nil {
			event := s.then(gateway, s.element("intermediateCatchEvent", "Catch").add(definition))
			if end := s.sequence(event, s.IntN(2)); end != nil {
				ends = append(ends, end)
			}
		}
	}
	return s.join(ends, "exclusive")
}

func (s *scope) loop(last *node) *node {
	again := s.then(last, s.wait())
	if last = s.sequence(again, s.IntN(3)); last == nil {
		return nil
	}
	gateway := s.then(last, s.gateway("exclusive"))
	s.connect(gateway, again).add(textNode("conditionExpression", s.condition()))
	after := s.element("task", "Plain")
	gateway.set("default", s.connect(gateway, after).id)
	return after
}

// handler runs the path that follows a catching event. It waits before it does
// anything that could raise the event again.
func (s *scope) handler(event *node) *node {
	if s.chance(25) {
		s.connect(event, s.element("endEvent", "End"))
		return nil
	}
	return s.sequence(s.then(event, s.wait()), s.IntN(2))
}
