package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/schemas"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema settings|policy|checks", Short: "Print the JSON Schema of a kind of file, for an editor",
		Long: `Print the JSON Schema of the settings, of a team policy or of a file of custom checks.

An editor that uses yaml-language-server then completes keys, values and check ids,
and marks mistakes. Save the schema, and name it in the first line of the YAML file:

  # yaml-language-server: $schema=.shellfirm.schema.json

A schema has the usual spelling of each key and value. shellfirm itself reads them in any letter case.

Exit codes: 0 printed, 2 no such schema.`,
		Example:   "  shellfirm config schema policy > .shellfirm.schema.json\n  shellfirm config schema settings > ~/.config/shellfirm/settings.schema.json",
		ValidArgs: schemas.Names(), Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := strings.Join(args, "")
			text, found := schemas.Text(strings.ToLower(name))
			if !found {
				return unknownName("schema", name, schemas.Names())
			}
			_, err := a.stdout.Write(text)
			return err
		},
	}
}
