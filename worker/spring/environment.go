package spring

import (
	"maps"
	"os"
	"slices"
	"strings"
)

var toUnderscores = strings.NewReplacer(".", "_", "-", "_")

// lookupEnv finds base-url under that name, as BASE_URL or as BASEURL.
func lookupEnv(key string) (variable, value string, set bool) {
	upper := strings.ToUpper(key)
	for _, variable := range [...]string{key, toUnderscores.Replace(upper), toUnderscores.Replace(strings.ReplaceAll(upper, "-", ""))} {
		if value, set := os.LookupEnv(variable); set {
			return variable, value, true
		}
	}
	return "", "", false
}

// overrides returns what the environment sets of the known keys, also for the
// subscriptions that are among these properties.
func (all properties) overrides() properties {
	found := slices.Concat(overridesOf(clientPrefix, clientKeys), overridesOf(retryPrefix, retryKeys))
	seen := map[string]bool{}
	for _, p := range all {
		if topic, _, ok := splitSubscription(p.path); ok && !seen[topic] {
			seen[topic] = true
			found = append(found, overridesOf(slices.Concat(subscriptionPrefix, []string{topic}), subscriptionKeys)...)
		}
	}
	return found
}

func overridesOf[T any](prefix []string, keys map[string]setter[T]) (found properties) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		p := property{path: slices.Concat(prefix, strings.Split(key, ".")), literal: true}
		if variable, text, set := lookupEnv(p.key()); set {
			p.origin, p.values = "$"+variable, []string{text}
			found = append(found, p)
		}
	}
	return found
}
