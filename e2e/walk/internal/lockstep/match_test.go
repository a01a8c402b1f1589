package lockstep

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func id(n int) string { return fmt.Sprintf("00000000-0000-0000-0000-%012d", n) }

// sides reads records in which a digit after @ stands for an id.
func sides(want, got string) (wanted, gotten []entry) {
	for n := range 10 {
		want = strings.ReplaceAll(want, fmt.Sprint("@", n), fmt.Sprintf("«thing#%d»", n))
		got = strings.ReplaceAll(got, fmt.Sprint("@", n), id(n))
	}
	for record := range strings.FieldsSeq(want) {
		wanted = append(wanted, entry{"view", record})
	}
	for record := range strings.FieldsSeq(got) {
		gotten = append(gotten, entry{"view", record})
	}
	return wanted, gotten
}

func TestIDsMustCorrespondOneToOne(t *testing.T) {
	for _, c := range []struct {
		name, want, got string
		agree           bool
	}{
		{"other ids in another order", "a@1 b@2@1", "b@5@7 a@7", true},
		{"lookalikes told apart by a third record", "a@1 a@2 b@2", "a@3 a@4 b@3", true},
		{"a first guess that is wrong", "e@1@2 e@2@1 e@3@4 e@4@5 e@5@3", "e@1@2 e@2@3 e@3@1 e@4@5 e@5@4", true},
		{"two ids for one", "a@1 b@1", "a@1 b@2", false},
		{"one id for two", "a@1 b@2", "a@1 b@1", false},
		{"one id for two in a record", "a@1@2", "a@1@1", false},
		{"a record twice", "a@1", "a@1 a@1", false},
		{"other text around an id", "x:@1", "y:@1", false},
		{"a ring for two pairs", "e@1@2 e@2@1 e@3@4 e@4@3", "e@1@2 e@2@3 e@3@4 e@4@1", false},
	} {
		missing, extra := newNaming(nil).match(sides(c.want, c.got))
		if agree := len(missing)+len(extra) == 0; agree != c.agree {
			t.Errorf("%s: agree = %t, with %v missing and %v extra", c.name, agree, missing, extra)
		}
	}
}

func TestAnIDKeepsItsName(t *testing.T) {
	n := newNaming(nil)
	n.match(sides("a@1 b@2", "a@1 b@2"))
	if missing, _ := n.match(sides("a@1 b@2", "a@2 b@1")); len(missing) != 2 {
		t.Errorf("swapped ids left %v missing, want both records", missing)
	}
}

func TestAModelsOwnUUIDIsText(t *testing.T) {
	n := newNaming(Models{"m.bpmn": `<task id="` + id(1) + `"/>`})
	n.christen("view", []string{`{"activityId":"` + id(1) + `"}`})
	if missing, _ := n.match(sides("a"+id(1), "a@2")); len(missing) != 1 || len(n.ids) != 0 {
		t.Errorf("missing %v with names %v, want it compared as text", missing, n.ids)
	}
}

func TestAnyRenamingOfATreeMatches(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var want, got []entry
		renamed := r.Perm(12)
		for node := 1; node < len(renamed); node++ {
			parent, label := r.IntN(node), r.IntN(2)
			want = append(want, entry{"view", fmt.Sprintf("%d «n#%d» «n#%d»", label, node, parent)})
			got = append(got, entry{"view", fmt.Sprintf("%d %s %s", label, id(renamed[node]), id(renamed[parent]))})
		}
		r.Shuffle(len(got), func(i, j int) { got[i], got[j] = got[j], got[i] })
		if missing, extra := newNaming(nil).match(want, got); len(missing)+len(extra) > 0 {
			t.Fatalf("%v missing and %v extra, of %v", missing, extra, want)
		}
	}
}
