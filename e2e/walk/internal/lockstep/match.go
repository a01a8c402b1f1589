package lockstep

import (
	"maps"
	"slices"
	"strconv"
)

// entry is a record and the view that it came from.
type entry struct{ view, record string }

// secondGuesses bounds the search among records that look alike.
const secondGuesses = 200

// match extends the naming to the ids in got so that got equals want, in any
// order. It returns the entries of each side that found no partner.
func (n naming) match(want, got []entry) (missing, extra []entry) {
	for i := range got {
		got[i].record = n.apply(got[i].record)
	}
	s := search{known: n, budget: secondGuesses}
	best := s.extend(pairing{want: want, got: got, ids: map[string]string{}})
	for name, id := range best.ids {
		n.bind(name, id)
	}
	return best.want, best.got
}

// pairing is a step of the search: the ids paired so far, and the entries left.
type pairing struct {
	want, got []entry
	ids       map[string]string // by name
}

func (p pairing) left() int { return len(p.want) + len(p.got) }

type search struct {
	known  naming
	budget int
}

// lookalikes are the entries that are equal but for their unpaired ids, each as the list of those ids.
type lookalikes struct{ want, got [][]string }

// extend first pairs the entries that are alone of their kind. Where only
// lookalikes are left, it tries the oldest with the oldest, then the others.
func (s *search) extend(p pairing) pairing {
	for {
		p.want, p.got = withoutEqual(p.want, p.got)
		groups := s.group(p)
		var open *lookalikes
		before, solvable := len(p.ids), true
		for _, group := range groups {
			solvable = solvable && len(group.want) == len(group.got)
			if len(group.want) == 1 && len(group.got) == 1 {
				p.pair(group.want[0], group.got[0])
			} else if open == nil && len(group.want) > 0 && len(group.got) > 0 {
				open = group
			}
		}
		switch {
		case len(p.ids) > before:
			p = p.renamed()
		case open == nil:
			return p
		default:
			return s.guess(p, open, solvable)
		}
	}
}

func (s *search) guess(p pairing, group *lookalikes, solvable bool) pairing {
	var best pairing
	for i, candidate := range group.got {
		trial := p
		trial.ids = maps.Clone(p.ids)
		trial.pair(group.want[0], candidate)
		if trial = s.extend(trial.renamed()); i == 0 || trial.left() < best.left() {
			best = trial
		}
		if best.left() == 0 || !solvable || s.budget == 0 {
			break
		}
		s.budget--
	}
	return best
}

// pair gives the ids the names, unless one of either is taken.
func (p pairing) pair(names, ids []string) {
	for name, id := range p.ids {
		if slices.Index(names, name) != slices.Index(ids, id) {
			return
		}
	}
	for i, name := range names {
		p.ids[name] = ids[i]
	}
}

// renamed writes the paired names into got.
func (p pairing) renamed() pairing {
	paired := naming{names: make(map[string]string, len(p.ids))}
	for name, id := range p.ids {
		paired.names[id] = name
	}
	p.got = slices.Clone(p.got)
	for i := range p.got {
		p.got[i].record = paired.apply(p.got[i].record)
	}
	return p
}

func (s *search) group(p pairing) []*lookalikes {
	var groups []*lookalikes
	byShape := map[entry]*lookalikes{}
	place := func(e entry, replace func(string, func(string) string) string, paired func(string) bool) (*lookalikes, []string) {
		var holes []string
		e.record = replace(e.record, func(id string) string {
			if paired(id) {
				return id
			}
			if !slices.Contains(holes, id) {
				holes = append(holes, id)
			}
			return "\x00" + strconv.Itoa(slices.Index(holes, id))
		})
		if byShape[e] == nil {
			byShape[e] = &lookalikes{}
			groups = append(groups, byShape[e])
		}
		return byShape[e], holes
	}
	for _, e := range p.want {
		group, names := place(e, replaceNames, func(name string) bool { return s.known.ids[name] != "" || p.ids[name] != "" })
		group.want = append(group.want, names)
	}
	for _, e := range p.got {
		group, ids := place(e, replaceIDs, func(id string) bool { return s.known.names[id] != "" })
		group.got = append(group.got, ids)
	}
	return groups
}

// withoutEqual drops the entries that both sides have.
func withoutEqual(want, got []entry) (missing, extra []entry) {
	surplus := make(map[entry]int, len(want))
	for _, e := range want {
		surplus[e]++
	}
	for _, e := range got {
		if surplus[e] > 0 {
			surplus[e]--
		} else {
			extra = append(extra, e)
		}
	}
	for _, e := range want {
		if surplus[e] > 0 {
			surplus[e]--
			missing = append(missing, e)
		}
	}
	return missing, extra
}
