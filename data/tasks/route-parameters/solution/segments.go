package router

import "strings"

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func isVariable(part string) bool {
	return part[0] == ':' || part[0] == '*'
}
