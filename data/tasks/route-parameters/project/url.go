package router

import "strings"

// URL returns the path of a route.
func (r *Router) URL(route string, params map[string]string) (string, bool) {
	pattern, ok := r.patterns[route]
	if !ok {
		return "", false
	}
	return "/" + strings.Join(pattern, "/"), true
}
