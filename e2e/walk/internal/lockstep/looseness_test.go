package lockstep

import "testing"

func TestLoosenessGoesNoFurtherThanItSays(t *testing.T) {
	sorted, page := Step{SortedBy: []string{"k"}}, Step{SortedBy: []string{"k"}, Paged: true}
	tree := Step{Path: "/process-instance/1/activity-instances"}
	for _, c := range []struct {
		name      string
		step      Step
		want, got string
		agree     bool
	}{
		{"order of keys and entries", Step{}, `[{"a":1,"b":2},{"a":3}]`, `[{"a":3},{"b":2,"a":1}]`, true},
		{"null or absent", Step{}, `{"a":null}`, `{}`, false},
		{"how a number is written", Step{}, `{"a":1.0}`, `{"a":1}`, false},
		{"order inside a value", Step{}, `{"a":[1,2]}`, `{"a":[2,1]}`, false},
		{"ties", sorted, `[{"k":1,"v":1},{"k":1,"v":2}]`, `[{"k":1,"v":2},{"k":1,"v":1}]`, true},
		{"sort order", sorted, `[{"k":1},{"k":2}]`, `[{"k":2},{"k":1}]`, false},
		{"a tie on a page", page, `[{"k":1,"v":1}]`, `[{"k":1,"v":2}]`, true},
		{"another page", page, `[{"k":1}]`, `[{"k":2}]`, false},
		{"a link's host", Step{}, `{"href":"http://a:1/x"}`, `{"href":"http://b/x"}`, true},
		{"a link's path", Step{}, `{"href":"http://a/x"}`, `{"href":"http://a/y"}`, false},
		{"order of siblings", tree, `{"id":0,"childActivityInstances":[{"id":1},{"id":2}]}`, `{"id":0,"childActivityInstances":[{"id":2},{"id":1}]}`, true},
		{"who holds an execution", tree,
			`{"id":0,"executionIds":[8],"childActivityInstances":[{"id":1,"executionIds":[9]}]}`,
			`{"id":0,"executionIds":[9],"childActivityInstances":[{"id":1,"executionIds":[8]}]}`, false},
	} {
		read := func(body string) []entry {
			return entries(nil, answerRecords(c.step, reply{mediaType: "application/json", body: body}))
		}
		missing, extra := newNaming(nil).match(read(c.want), read(c.got))
		if agree := len(missing)+len(extra) == 0; agree != c.agree {
			t.Errorf("%s: agree = %t, want %t", c.name, agree, c.agree)
		}
	}
}
