package router

import "strings"

// URL returns the path of a route.
func (r *Router) URL(route string, params map[string]string) (string, bool) {
	pattern, ok := r.patterns[route]
	if !ok {
		return "", false
	}
	parts := make([]string, len(pattern))
	for i, part := range pattern {
		if isVariable(part) {
			if part, ok = params[part[1:]]; !ok {
				return "", false
			}
		}
		parts[i] = part
	}
	return "/" + strings.Join(parts, "/"), true
}
