package router

import "testing"

func TestParameter(t *testing.T) {
	var r Router
	r.Add("user", "/users/:id")
	if got, ok := r.Match("/users/7"); !ok || got.Route != "user" || got.Params["id"] != "7" {
		t.Fatalf("got %v, %v", got, ok)
	}
}
