// Package router maps paths to named routes, and back.
package router

import "strings"

// Result is what a path matched.
type Result struct {
	Route  string
	Params map[string]string
}

// Router holds routes. Its zero value is ready for use.
type Router struct {
	root     node
	patterns map[string][]string
}

// Add gives a pattern, such as "/users/all", a name.
func (r *Router) Add(route, pattern string) {
	if r.patterns == nil {
		r.patterns = map[string][]string{}
	}
	r.patterns[route] = segments(pattern)
	r.root.insert(segments(pattern), route)
}

// Match finds the route for a path.
func (r *Router) Match(path string) (Result, bool) {
	parts := segments(path)
	route := r.root.find(parts)
	params := map[string]string{}
	for i, part := range r.patterns[route] {
		switch part[0] {
		case ':':
			params[part[1:]] = parts[i]
		case '*':
			params[part[1:]] = strings.Join(parts[i:], "/")
		}
	}
	return Result{Route: route, Params: params}, route != ""
}
