package rest

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	root        = "/engine-rest"
	defaultRoot = root + "/engine/default"
)

// route is one method of one path.
type route struct {
	method, pattern    string
	handle             func(*Call) error // nil for what Camunda serves and the fake does not
	consumes, produces string            // media types; empty for any
	parse              func(*Call) error // replaces the plain parsing of JSON
	parameters         []string
	filters            func(name string) bool // the further parameters of a query
}

func (r *route) hasFilter(name string) bool { return r.filters != nil && r.filters(name) }

// action is a route, such as "POST /job/{id}/execute", that reads no body and negotiates no answer.
func action(endpoint string, handle func(*Call) error, parameters ...string) route {
	method, pattern, _ := strings.Cut(endpoint, " ")
	return route{method: method, pattern: pattern, handle: handle, parameters: parameters}
}

// view is a route that answers with JSON.
func view(endpoint string, handle func(*Call) error, parameters ...string) route {
	return action(endpoint, handle, parameters...).producing(jsonType)
}

// command is a route that reads JSON.
func command(endpoint string, handle func(*Call) error) route {
	return action(endpoint, handle).consuming(jsonType)
}

func (r route) consuming(mediaType string) route {
	r.consumes = mediaType
	return r
}

func (r route) parsedBy(parse func(*Call) error) route {
	r.parse = parse
	return r
}

func (r route) producing(mediaType string) route {
	r.produces = mediaType
	return r
}

// segment is a node of the tree of paths. http.ServeMux would refuse
// Camunda's overlapping patterns, and redirect where Camunda does not.
type segment struct {
	named  map[string]*segment
	any    *segment
	routes []*route
}

var routeTree = sync.OnceValue(func() *segment {
	tree := new(segment)
	routes := slices.Concat(
		engineRoutes(), deploymentRoutes(), definitionRoutes(), instanceRoutes(), executionRoutes(), variableInstanceRoutes(),
		externalTaskRoutes(), userTaskRoutes(), eventRoutes(), jobRoutes(), incidentRoutes(),
		historicInstanceRoutes(), historicActivityRoutes(), historicVariableRoutes(), historicIncidentRoutes(), taskLogRoutes(),
		unsupportedRoutes(),
	)
	for i := range routes {
		tree.add(&routes[i])
	}
	return tree
})

func (s *segment) add(r *route) {
	for name := range strings.SplitSeq(r.pattern[1:], "/") {
		s = s.child(name)
	}
	s.routes = append(s.routes, r)
}

func (s *segment) child(name string) *segment {
	if strings.HasPrefix(name, "{") {
		if s.any == nil {
			s.any = new(segment)
		}
		return s.any
	}
	if s.named == nil {
		s.named = map[string]*segment{}
	}
	if s.named[name] == nil {
		s.named[name] = new(segment)
	}
	return s.named[name]
}

// pathValues are the variable segments of a request's path.
type pathValues struct {
	root   string
	values [2]string
}

func (p *pathValues) id() string { return p.values[0] }

// find returns the segment that serves path. A name goes before a variable.
func (s *segment) find(path string, values []string) *segment {
	if path == "" {
		if len(s.routes) == 0 {
			return nil
		}
		return s
	}
	name, rest, _ := strings.Cut(path, "/")
	if next := s.named[name]; next != nil {
		if found := next.find(rest, values); found != nil {
			return found
		}
	}
	if s.any == nil || name == "" {
		return nil
	}
	values[0], _ = url.PathUnescape(name) // net/url escaped it
	return s.any.find(rest, values[1:])
}

func findRoute(request *http.Request, values *pathValues) (*route, error) {
	path, ok := strings.CutPrefix(request.URL.EscapedPath(), root+"/")
	if !ok {
		return nil, errNoSuchPath
	}
	if strings.Contains(path, "%2F") || strings.Contains(path, "%2f") {
		return nil, invalid(badRequest, "taskrig: Camunda's web server refuses an encoded slash in a path")
	}
	values.root = root
	if named, ok := strings.CutPrefix(path, "engine/"); ok && named != "" {
		var name string
		if name, path, _ = strings.Cut(named, "/"); name != "default" {
			return nil, invalid(badRequest, "No process engine available")
		}
		values.root = defaultRoot
	}
	found := routeTree().find(path, values.values[:])
	if found == nil && !inUnsupportedResource(path) {
		return nil, errNoSuchPath
	}
	if found != nil {
		i := slices.IndexFunc(found.routes, func(r *route) bool { return r.serves(request.Method) })
		if i < 0 && request.Method != http.MethodOptions {
			return nil, errMethodNotAllowed
		}
		if i >= 0 && found.routes[i].handle != nil {
			return found.routes[i], nil
		}
	}
	return nil, unsupported("the endpoint %s /%s", request.Method, path)
}

func (r *route) serves(method string) bool {
	return r.method == method || r.method == anyMethod || r.method == http.MethodGet && (method == http.MethodHead || method == "")
}
