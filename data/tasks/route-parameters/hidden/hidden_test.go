package router

import (
	"fmt"
	"testing"
)

func hiddenRouter() *Router {
	var r Router
	r.Add("rest", "/users/*rest")
	r.Add("user", "/users/:id")
	r.Add("posts", "/users/:name/posts")
	r.Add("settings", "/users/me/settings")
	return &r
}

func TestHiddenMatch(t *testing.T) {
	for path, want := range map[string]string{
		"/users/me/settings": "{settings map[]} true",
		"/users/me":          "{user map[id:me]} true",
		"/users/me/posts":    "{posts map[name:me]} true",
		"/users/7/posts/1":   "{rest map[rest:7/posts/1]} true",
		"/users/:id":         "{user map[id::id]} true",
		"/users":             "{ map[]} false",
	} {
		result, ok := hiddenRouter().Match(path)
		if got := fmt.Sprint(result, ok); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestHiddenURL(t *testing.T) {
	r := hiddenRouter()
	for _, name := range []string{"ada", "bo"} {
		if got, ok := r.URL("posts", map[string]string{"name": name}); !ok || got != "/users/"+name+"/posts" {
			t.Errorf("got %s, %v", got, ok)
		}
	}
	if got, _ := r.URL("rest", map[string]string{"rest": "a/b"}); got != "/users/a/b" {
		t.Errorf("got %s", got)
	}
	if _, ok := r.URL("user", nil); ok {
		t.Error("a value was missing")
	}
}
