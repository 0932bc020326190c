package printable

import "testing"

func TestWords(t *testing.T) {
	for want, got := range map[string]string{
		"0 files": Count(0, "file"), "1 stash": Count(1, "stash"), "999 stashes": Count(999, "stash"),
		"1,000 directories": Count(1000, "directory"), "1,234,567 keys": Count(1_234_567, "key"),
		"2 endpoints": CountOf(2, "endpoints", "endpoints"),
		"":            Series(nil), "a": Series([]string{"a"}), "a, b and c": Series([]string{"a", "b", "c"}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSize(t *testing.T) {
	for bytes, want := range map[int64]string{
		0: "0 B", 1: "1 B", 999: "999 B", 1000: "1.0 KB", 99_960: "100 KB", 999_999: "1.0 MB",
		2_100_000: "2.1 MB", 12_400_000: "12.4 MB", 247_000_000: "247 MB", 3e12: "3.0 TB", 1<<63 - 1: "9.2 EB",
	} {
		if got := Size(bytes); got != want {
			t.Errorf("Size(%d) = %s, want %s", bytes, got, want)
		}
	}
}
