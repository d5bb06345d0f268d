// Package router maps paths to named routes, and back.
package router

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
	route := r.root.find(segments(path))
	return Result{Route: route}, route != ""
}
