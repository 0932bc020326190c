// Package schemas holds the JSON Schemas of the settings, team policies and custom checks.
//
// They are generated from the readers in package config. The program only prints them, so they cost its start nothing.
package schemas

import "embed"

//go:generate go run ./generate

//go:embed *.schema.json
var files embed.FS

// Names lists the schemas.
func Names() []string { return []string{"settings", "policy", "checks"} }

// Text returns the schema of a name, if there is one.
func Text(name string) ([]byte, bool) {
	text, err := files.ReadFile(name + ".schema.json")
	return text, err == nil
}
