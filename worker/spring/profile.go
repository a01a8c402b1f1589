package spring

import (
	"fmt"
	"go/build/constraint"
	"os"
	"slices"
	"strings"
)

const maxProfiles = 100

// profiles are the active ones. A later one's file overrides an earlier one's.
type profiles []string

// activeProfiles asks the environment, and the documents that have no condition.
func activeProfiles(documents []properties) (profiles, error) {
	always := slices.Concat(slices.DeleteFunc(slices.Clone(documents), func(document properties) bool {
		_, conditional := document.condition()
		return conditional
	})...)
	named, err := always.expand("${spring.profiles.include:},${spring.profiles.active:}")
	if err == nil && len(splitList(named)) == 0 {
		named, err = always.expand("${spring.profiles.default:default}")
	}
	if err != nil {
		return nil, fmt.Errorf("spring.profiles: %w", err)
	}
	var active profiles
	for pending := splitList(named); len(pending) > 0; {
		name := pending[0]
		if pending = pending[1:]; slices.Contains(active, name) {
			continue
		}
		if active = append(active, name); len(active) > maxProfiles {
			return nil, fmt.Errorf("spring.profiles: more than %d are active", maxProfiles)
		}
		group, _ := always.find("spring.profiles.group." + name)
		pending = append(splitList(group.values...), pending...)
	}
	return active, nil
}

func (all properties) condition() (property, bool) {
	condition, found := all.find("spring.config.activate.on-profile")
	if !found {
		condition, _ = all.find("spring.profiles") // before Spring Boot 2.4
	}
	return condition, len(condition.values) > 0
}

// choose joins the documents that apply.
func (active profiles) choose(documents []properties) (properties, error) {
	var all properties
	for _, document := range documents {
		condition, conditional := document.condition()
		applies, err := active.matchAny(splitList(condition.values...))
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", condition.origin, condition.key(), err)
		}
		if (applies || !conditional) && document.suitsPlatform() {
			all = append(all, document...)
		}
	}
	return all, nil
}

// A profile expression such as "prod & !(eu | us)" is a build constraint, but for
// its operators and the hyphens in its names.
var asConstraint = strings.NewReplacer("&", "&&", "|", "||", "-", "._")

func (active profiles) matchAny(expressions []string) (bool, error) {
	for _, text := range expressions {
		expression, err := constraint.Parse("//go:build " + asConstraint.Replace(text))
		if err != nil {
			return false, fmt.Errorf("cannot read the profile expression %q", text)
		}
		if expression.Eval(func(name string) bool { return slices.Contains(active, strings.ReplaceAll(name, "._", "-")) }) {
			return true, nil
		}
	}
	return false, nil
}

// suitsPlatform knows Kubernetes alone, and tells it as Spring does.
func (all properties) suitsPlatform() bool {
	platform, given := all.find("spring.config.activate.on-cloud-platform")
	return !given || (strings.EqualFold(strings.Join(platform.values, ""), "kubernetes") && os.Getenv("KUBERNETES_SERVICE_HOST") != "")
}
