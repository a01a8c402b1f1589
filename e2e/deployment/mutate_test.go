package deployment

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A span is where an element stands in a model's text.
type span struct {
	name               string
	start, opened, end int
}

func spansOf(text string) []span {
	var spans []span
	var open []int
	decoder := xml.NewDecoder(strings.NewReader(text))
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err != nil {
			return spans
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, len(spans))
			end := int(decoder.InputOffset())
			spans = append(spans, span{token.Name.Local, start, end, end})
		case xml.EndElement:
			if len(open) > 0 {
				spans[open[len(open)-1]].end, open = int(decoder.InputOffset()), open[:len(open)-1]
			}
		}
	}
}

var (
	attributePattern = regexp.MustCompile(`\s([\w:]+)="([^"]*)"`)

	values = []string{"", " ", "1 x", "nowhere", "true", "false", "1", "-1", "${", "${a b}", "${x}", "${f()}", "version", "versionTag", "no:where"}

	attributes = []string{
		`colour="red"`, `isForCompensation="true"`, `triggeredByEvent="true"`, `cancelActivity="false"`, `isInterrupting="false"`,
		`default="nowhere"`, `camunda:asyncAfter="true"`, `camunda:type="external"`, `camunda:class="A"`,
		`camunda:jobPriority="high"`, `camunda:resultVariable="r"`, `camunda:formRef="f"`, `language=""`, `camunda:assignee="${"`,
	}

	tags = [][]string{
		{"task", "userTask", "serviceTask", "sendTask", "receiveTask", "scriptTask", "businessRuleTask", "callActivity", "subProcess",
			"transaction", "exclusiveGateway", "parallelGateway", "eventBasedGateway", "complexGateway", "servicetask"},
		{"startEvent", "endEvent", "intermediateCatchEvent", "intermediateThrowEvent", "boundaryEvent"},
		{"messageEventDefinition", "signalEventDefinition", "timerEventDefinition", "errorEventDefinition", "escalationEventDefinition",
			"conditionalEventDefinition", "linkEventDefinition", "terminateEventDefinition", "compensateEventDefinition", "cancelEventDefinition"},
	}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// mutate damages a model in one of the ways that editing and merging do, and says how.
func mutate(r *rand.Rand, text string) (mutated, how string) {
	spans := spansOf(text)
	if len(spans) < 2 {
		return text, "nothing"
	}
	s := pick(r, spans[1:])
	for range 3 { // mostly spare the diagram, which is half of a file
		if strings.HasPrefix(s.name, "BPMN") || s.name == "Bounds" || s.name == "waypoint" {
			s = pick(r, spans[1:])
		}
	}
	element, other := text[s.start:s.end], pick(r, spans[1:])
	replace := func(from, to int, with string) (string, string) {
		return text[:from] + with + text[to:], fmt.Sprintf("in <%s> on line %d, %.60q became %.60q",
			s.name, strings.Count(text[:from], "\n")+1, text[from:to], with)
	}
	nameEnd := s.start + strings.IndexAny(element, " \t\r\n/>")
	attrs := attributePattern.FindAllStringSubmatchIndex(text[s.start:s.opened], -1)

	switch choice := r.IntN(20); {
	case choice < 3:
		return replace(s.start, s.end, "")
	case choice < 4:
		return replace(s.end, s.end, element)
	case choice < 6:
		return replace(s.end, s.end, strings.ReplaceAll(element, ` id="`, ` id="copy_`))
	case choice < 8:
		return replace(s.opened, s.opened, strings.ReplaceAll(text[other.start:other.end], ` id="`, ` id="moved_`))
	case choice < 10:
		return replace(s.start, s.end, retag(r, element, s.name))
	case choice < 11:
		return replace(s.opened, s.opened, pick(r, []string{"stray", "a & b", "a < b", "&nbsp;", "</x>", "${"}))
	case choice < 13 || attrs == nil:
		return replace(nameEnd, nameEnd, " "+pick(r, attributes))
	case choice < 16:
		a := pick(r, attrs)
		return replace(s.start+a[0], s.start+a[1], "")
	default:
		a, value := pick(r, attrs), pick(r, values)
		if id := attributePattern.FindStringSubmatch(text[other.start:other.opened]); id != nil && choice < 18 {
			value = id[2]
		}
		return replace(s.start+a[4], s.start+a[5], value)
	}
}

// retag makes an element into another of its family.
func retag(r *rand.Rand, element, name string) string {
	family := tags[0]
	for _, f := range tags {
		if slices.Contains(f, name) {
			family = f
		}
	}
	tag := pick(r, family)
	element = strings.Replace(element, name, tag, 1)
	if rest, closed := strings.CutSuffix(element, name+">"); closed {
		return rest + tag + ">"
	}
	return element
}
