package config

import "strings"

// maxNameBytes is longer than any name that a person mistypes.
const maxNameBytes = 100

// nearest returns the known name that name is most likely a slip for, or "".
func nearest(name string, known []string) string {
	name = strings.ToLower(name)
	if name == "" || len(name) > maxNameBytes {
		return ""
	}
	best, bestDistance := "", max(len(name)/3, 2)+1
	for _, candidate := range known {
		if len(candidate) > maxNameBytes {
			continue
		}
		d := distance(name, strings.ToLower(candidate))
		if strings.Contains(candidate, name) { // A part was left out: "force_push", "deny".
			d = min(d, 2)
		}
		if d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance is the number of bytes to insert, delete or change to make b of a.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
