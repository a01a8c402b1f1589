package docs_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var importRule = regexp.MustCompile("(?m)^\\| `(\\S+)` \\| (only|never) \\| `(.*)` \\|$")

func dependencies(t *testing.T, args ...string) []string {
	t.Helper()
	list := exec.Command("go", append([]string{"list", "-deps"}, args...)...)
	list.Dir = root
	output, err := list.Output()
	if err != nil {
		t.Fatalf("%s: %v", list, err)
	}
	return strings.Fields(string(output))
}

func TestImportRules(t *testing.T) {
	rules := importRule.FindAllStringSubmatch(read(t, "architecture.md"), -1)
	if len(rules) == 0 {
		t.Fatal("architecture.md states no import rules")
	}
	for _, rule := range rules {
		pkg, only, names := rule[1], rule[2] == "only", strings.Split(rule[3], "`, `")
		for _, dependency := range dependencies(t, "./"+pkg) {
			named := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(dependency, name) })
			host, _, _ := strings.Cut(dependency, "/")
			if standard := !strings.Contains(host, "."); named != only && (named || !standard) {
				t.Errorf("%s links %s", pkg, dependency)
			}
		}
	}
}

func TestUsersNeedNotDownloadTestcontainers(t *testing.T) {
	for _, dependency := range dependencies(t, "-test", "./worker/...", "./engine/...", "./scenarios/...") {
		if strings.Contains(dependency, "taskrig/e2e") {
			t.Errorf("a test imports %s", dependency)
		}
	}
}
