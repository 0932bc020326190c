package audit

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseSince reads an age, such as "90m", "7d" or "2w", or a date with or
// without a time. Without a zone, it is in the zone of now.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.AddDate(0, 0, -int(n)*days), nil
			}
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if since, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither an age such as 90m, 12h or 7d, nor a date such as 2026-01-31", text)
}
