package git

import "strings"

// Config maps each key to its values, from all of git's configuration files.
// Keys are as git lists them: lower case, apart from the subsection.
type Config map[string][]string

func parseConfig(list string) Config {
	config := Config{}
	for _, record := range records(list, "\x00") {
		key, value, valued := strings.Cut(record, "\n")
		if !valued {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config
}

// Get returns the value that counts, which is the last, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool returns a switch, or unset if no file names it.
func (c Config) Bool(key string, unset bool) bool {
	if len(c[key]) == 0 {
		return unset
	}
	switch strings.ToLower(c.Get(key)) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
