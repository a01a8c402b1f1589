package java

import (
	_ "embed" // for members.txt
	"strings"
	"sync"

	"github.com/taskrig/taskrig/internal/value"
)

//go:embed members.txt
var membersText string

var members = sync.OnceValue(func() map[string]string {
	byClass := map[string]string{}
	for line := range strings.Lines(membersText) {
		class, list, _ := strings.Cut(strings.TrimSpace(line), " ")
		byClass[class] = " " + list + " "
	}
	return byClass
})

// inJava reports whether the real class of v has the member. Of a class that is not listed, it may.
func inJava(v value.Value, member string) bool {
	list, listed := members()[likeClass(v)]
	if !listed && !strings.HasPrefix(v.Class(), "[") {
		return true
	}
	member = " " + member + " "
	return strings.Contains(list, member) || strings.Contains(members()["java.lang.Object"], member)
}

// likeClass returns the class of v, or for a view of a collection a listed class with the same methods.
func likeClass(v value.Value) string {
	switch c := v.Collection(); {
	case c == nil || !strings.Contains(c.Class, "$"):
		return v.Class()
	case c.IsList():
		return value.ArrayList
	default:
		return value.HashSet
	}
}

// HasMethod reports whether the real class of v is known to have a method of that name.
func HasMethod(v value.Value, name string) bool {
	return classOf(v)[name] != nil || strings.Contains(members()[likeClass(v)]+members()["java.lang.Object"], " "+name+"/")
}

// IsKnown reports whether [HasMethod] knows all methods of v, or all that matter.
func IsKnown(v value.Value) bool {
	_, isQuery := v.Host().(*query)
	return isQuery || members()[v.Class()] != ""
}
