package patch_test

import (
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/lang/patch"
)

const hunk = "@@ -1 +1 @@\n-old\n+new\n"

var examples = []struct{ name, text, want string }{
	{"unified", "--- x.orig\t2024-01-02 03:04:05.000000000 +0000\n+++ x\t2024-01-02 03:04:06.000000000 +0000\n" + hunk, "x.orig|x"},
	{"odd time", "--- x\t(revision 4)\n+++ y\t(working copy)\n" + hunk, "x|y"},
	{"git", "diff --git a/d/x b/d/x\nindex 1..2 100644\n--- a/d/x\n+++ b/d/x\n" + hunk, "a/d/x|d/x|b/d/x"},
	{"new file", "diff --git a/x b/x\nnew file mode 100644\nindex 0..2\n--- /dev/null\n+++ b/x\n" + hunk, "b/x|x"},
	{"deleted empty file", "diff --git a/x b/x\ndeleted file mode 100644\nindex e69de29..0000000\n", "a/x|x"},
	{"mode", "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n", "a/x|x|b/x"},
	{"binary", "diff --git a/x b/x\nindex 1..2 100644\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n", "a/x|x|b/x"},
	{"rename", "diff --git a/x y b/z\nsimilarity index 100%\nrename from x y\nrename to z\n", "a/x y|x y|b/z|z"},
	{"rename without its first line", "rename from x\nrename to y\n", "x|y"},
	{"copy", "diff --git a/x b/y\nsimilarity index 100%\ncopy from x\ncopy to y\n", "b/y|y"},
	{"quoted", `--- "a/\303\251"` + "\n" + `+++ "b/\303\251"` + "\n" + hunk, "a/é|é|b/é"},
	{"quoted alone", `+++ "\303\251"`, "é"},
	{"mail", "From 1 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fix\n\n---\n x | 2 +-\n\n--- x\n+++ x\n" + hunk + "-- \n2.43.0\n", "x"},
	{"wrong counts", "--- x\n+++ x\n@@ -1,9 +1,9 @@\n-a\n--- y\n+++ y\n@@ ... @@\nb\n--- z\n+++ z\n" + hunk, "x|y|z"},
	{"context", "*** x\tMon Jan 1\n--- y\tMon Jan 1\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n", "x|y"},
	{"apply_patch", "*** Begin Patch\n*** Update File: d/w\n*** Move to: x\n@@\n+a\n*** Add File: y\n*** Delete File: z\n*** End Patch\n", "d/w|w|x|y|z"},
	{"prose", "See x --- and y.\n", ""},
}

func TestFiles(t *testing.T) {
	for _, e := range examples {
		for _, text := range []string{e.text, "\ufeff" + strings.ReplaceAll(e.text, "\n", "\r\n")} {
			if got := strings.Join(patch.Files(text), "|"); got != e.want {
				t.Errorf("%s: %q\n got: %s\nwant: %s", e.name, text, got, e.want)
			}
		}
	}
}

func FuzzNoTextHidesALaterHeader(f *testing.F) {
	for _, e := range examples {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if files := patch.Files(text + "\n--- a/last\n+++ b/last\n"); !slices.Contains(files, "last") || slices.Contains(files, "") {
			t.Errorf("%q gives %q", text, files)
		}
	})
}
