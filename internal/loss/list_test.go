package loss

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/sys/git"
)

func TestListGivesBackWhatWasAdded(t *testing.T) {
	var list List
	var want []Item
	for i := range 1000 {
		// A folder comes back now within the recent ones, and now after more than those.
		item := Item{
			dir: fmt.Sprintf("/folder-%d/", i*i%(3*recentFolders+5)), name: strings.Repeat("é", i%128) + fmt.Sprint(i),
			Blob: git.ID(strings.Repeat("a", i%3*20)), rank: rank(i % 4), expendable: i%5 == 0, staged: i%7 == 0,
		}
		list.add(item)
		want = append(want, item)
	}
	if got := slices.Collect(list.All()); list.Len() != len(want) || !slices.Equal(got, want) {
		t.Errorf("got %d items, and not the same %d", len(got), len(want))
	}
	for name, isThere := range map[string]bool{want[999].name: true, "other": false} {
		if list.Any(func(item Item) bool { return item.name == name }) != isThere {
			t.Errorf("%s: want %t", name, isThere)
		}
	}
}
