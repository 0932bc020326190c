package config

import "strings"

const (
	// maxNameBytes is longer than any name that a person mistypes.
	maxNameBytes = 100
	// minPartBytes is the shortest substring that counts as a match. Shorter ones match by chance.
	minPartBytes = 3
)

// nearest returns the known name that name is most likely a typo of, or "".
func nearest(name string, known []string) string {
	name = strings.ToLower(name)
	if name == "" || len(name) > maxNameBytes {
		return ""
	}
	limit := (len(name) + 1) / 3
	best, bestDistance := "", limit+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		if len(lower) > maxNameBytes {
			continue
		}
		d := distance(name, lower)
		if len(name) >= minPartBytes && strings.Contains(lower, name) { // A part was left out: "force_push", "deny".
			d = min(d, 2, limit)
		}
		if d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance is the number of edits that turn a into b. An edit inserts, deletes or
// changes one byte, or swaps two adjacent ones.
func distance(a, b string) int {
	var rows [3][maxNameBytes + 1]int
	for i := range len(a) + 1 {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		for j := range len(b) + 1 {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(twoAbove[j-2], above[j], row[j-1])
			default:
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
