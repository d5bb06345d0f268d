// Package ranges works with closed ranges of integers.
package ranges

import "sort"

// Range holds every integer from From to To, both included.
type Range struct{ From, To int }

// Merge joins the ranges that overlap, and returns the result in ascending order.
func Merge(ranges []Range) []Range {
	sort.Slice(ranges, func(i, j int) bool { return ranges[i].From < ranges[j].From })
	var merged []Range
	for _, next := range ranges {
		last := len(merged) - 1
		if last >= 0 && next.From <= merged[last].To {
			merged[last].To = next.To
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
