package ranges

import (
	"reflect"
	"testing"
)

func TestRangeInsideAnother(t *testing.T) {
	got := Merge([]Range{{1, 10}, {2, 3}})
	if want := []Range{{1, 10}}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}
