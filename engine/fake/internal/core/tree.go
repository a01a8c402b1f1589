package core

// A TreeNode is a running activity instance, or a token between two activities.
type TreeNode struct {
	Key, ParentKey   string
	Activity         *Activity
	ExecutionIDs     []ID
	Incidents        []*Incident
	CalledInstanceID ID

	Children, Transitions []*TreeNode
}

// Tree returns the activity instances of a running process instance, or nil.
func (p *Instance) Tree() *TreeNode {
	if p.Root == nil {
		return nil
	}
	root := p.Root.treeNode(p.process().root, wholeProcess, nil)
	t := treeBuilder{root: root, nodes: map[string]*TreeNode{root.Key: root}}
	for _, x := range p.Executions() {
		if x.at != nil && !x.remnant && (x.tokens == 0 || x.at.throwsCompensation) {
			t.addToken(x)
		}
	}
	for _, node := range t.activities {
		parent := t.parentOf(node)
		parent.Children = append(parent.Children, node)
	}
	for _, node := range t.transitions {
		parent := t.parentOf(node)
		parent.Transitions = append(parent.Transitions, node)
	}
	return root
}

type treeBuilder struct {
	root                    *TreeNode
	nodes                   map[string]*TreeNode
	activities, transitions []*TreeNode
}

// addToken adds the node for a token, and those for the scopes around it.
func (t *treeBuilder) addToken(x *Execution) {
	scope := x.at.parent
	switch {
	case x.run == nil:
		node := x.plainNode(x.at, x.ID.String(), x.outerRun())
		node.Incidents = x.incidents.all()
		t.transitions = append(t.transitions, node)
	case x.at.throwsCompensation:
		scope = x.at
	default:
		t.put(x, x.at, x.run)
	}
	for ; scope.parent != nil; scope = scope.parent {
		holder := x.executionOf(scope)
		if holder.scope == scope && t.nodes[x.Instance.keyOf(holder.outerRun())] == nil {
			t.put(holder, scope, holder.outerRun())
		}
	}
}

// put adds a node. During compensation several executions can claim one activity instance; the last token then wins.
func (t *treeBuilder) put(x *Execution, a *Activity, run *ActivityInstance) {
	node := x.treeNode(a, run, x.runAround(a))
	switch earlier := t.nodes[node.Key]; earlier {
	case nil:
		t.nodes[node.Key] = node
		t.activities = append(t.activities, node)
	case t.root: // an ended token claims the process itself, and Camunda loses the rest of the tree
		t.nodes[node.Key] = node
	default:
		*earlier = *node
	}
}

func (t *treeBuilder) parentOf(node *TreeNode) *TreeNode {
	parent := t.nodes[node.ParentKey]
	if parent == nil || parent == node {
		parent = t.root
	}
	node.ParentKey = parent.Key
	return parent
}

func (x *Execution) plainNode(a *Activity, key string, parent *ActivityInstance) *TreeNode {
	node := &TreeNode{Key: key, ParentKey: x.Instance.keyOf(parent), Activity: a, ExecutionIDs: []ID{x.ID}}
	if x.called != nil {
		node.CalledInstanceID = x.called.ID
	}
	return node
}

func (x *Execution) treeNode(a *Activity, run, parent *ActivityInstance) *TreeNode {
	node := x.plainNode(a, x.Instance.keyOf(run), parent)
	if x.at == nil || x.at == a {
		node.Incidents = append(node.Incidents, x.incidents.all()...)
	}
	for _, child := range x.children(false) {
		if child.concurrent && child.at == nil {
			node.ExecutionIDs = append(node.ExecutionIDs, child.ID)
			node.Incidents = append(node.Incidents, child.incidents.all()...)
		}
	}
	return node
}
