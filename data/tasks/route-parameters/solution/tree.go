package router

type node struct {
	children map[string]*node
	route    string
}

func (n *node) insert(parts []string, route string) {
	for _, part := range parts {
		if isVariable(part) {
			part = "/" + part[:1] // No literal holds a slash.
		}
		if n.children == nil {
			n.children = map[string]*node{}
		}
		if n.children[part] == nil {
			n.children[part] = &node{}
		}
		n = n.children[part]
	}
	n.route = route
}

// find returns the name of the route for a path, or "".
func (n *node) find(parts []string) string {
	if n == nil {
		return ""
	}
	if len(parts) == 0 {
		return n.route
	}
	for _, key := range []string{parts[0], "/:"} {
		if route := n.children[key].find(parts[1:]); route != "" {
			return route
		}
	}
	return n.children["/*"].find(nil)
}
