package ranges

import (
	"reflect"
	"testing"
)

func TestHiddenMixedRanges(t *testing.T) {
	got := Merge([]Range{{12, 14}, {1, 9}, {2, 3}, {9, 10}, {13, 20}})
	if want := []Range{{1, 10}, {12, 20}}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestHiddenInputIsUntouched(t *testing.T) {
	input := []Range{{5, 6}, {1, 2}, {2, 4}}
	Merge(input)
	if want := []Range{{5, 6}, {1, 2}, {2, 4}}; !reflect.DeepEqual(input, want) {
		t.Fatalf("the input became %v", input)
	}
}

func TestHiddenNoRanges(t *testing.T) {
	if got := Merge(nil); len(got) != 0 {
		t.Fatalf("got %v", got)
	}
}
