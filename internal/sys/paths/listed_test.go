package paths_test

import (
	"strings"
	"testing"

	"shellfirm/internal/sys/paths"
)

func TestPatterns(t *testing.T) {
	const dir = "/a[1]"
	tests := []struct{ text, named, others string }{
		{"data", "data data/x data/y/z", "data2 src/data"},
		{"./data/", "data data/x", "dat"},
		{"data/*.csv", "data/a.csv data/B.CSV data/a.csv/x", "data/y/a.csv data/a.tsv a.csv"},
		{"*.ckpt", "a.ckpt runs/1/a.ckpt", "a.ckpt2 ../a.ckpt"},
		{"./*.ckpt", "a.ckpt", "runs/a.ckpt"},
		{"runs/**/best", "runs/best runs/1/2/best/x", "runs/1/last best"},
		{"*/uploads/**", "web/uploads web/uploads/x/y", "uploads/x a/b/uploads/x"},
		{"app/[id]/notes", "app/[id]/notes app/i/notes", "app/x/notes"},
		{".", "x y/z", "../x"},
		{strings.Repeat("**/a/", 30) + "b", strings.Repeat("a/", 60) + "b", strings.Repeat("a/", 60) + "c"},
	}
	for _, test := range tests {
		p, err := paths.NewPattern(dir, test.text)
		if err != nil {
			t.Fatal(err)
		}
		for names, want := range map[string]bool{test.named: true, test.others: false} {
			for name := range strings.FieldsSeq(names) {
				if file := strings.TrimPrefix(dir+"/"+name, dir+"/.."); (&paths.Lists{Known: paths.Patterns{p}}).Has(file) != want {
					t.Errorf("%s names %s: want %v", test.text, file, want)
				}
			}
		}
	}
	if _, err := paths.NewPattern(dir, "data/[x"); err == nil {
		t.Error("an open bracket was accepted")
	}
}
