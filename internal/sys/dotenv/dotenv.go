// Package dotenv reads the files of variables that Compose and many frameworks load. It expands nothing.
package dotenv

import (
	"strings"

	"shellfirm/internal/sys/host"
)

const maxFileBytes = 1 << 20

// Read returns the last value of each name in a file.
func Read(path string) (map[string]string, error) {
	text, err := host.ReadSmall(path, maxFileBytes)
	values := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if at := strings.IndexAny(line, "=:"); at > 0 {
			values[strings.TrimSpace(line[:at])] = unquote(strings.TrimSpace(line[at+1:]))
		}
	}
	return values, err
}

func unquote(value string) string {
	end := " #"
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		end, value = value[:1], value[1:]
	}
	value, _, _ = strings.Cut(value, end)
	return strings.TrimSpace(value)
}
