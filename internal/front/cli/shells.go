package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/setup/status"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Aliases: []string{"doctor"},
		Short:   "Show what is protected, and how to fix what is not",
		Long: `Show what is protected, and how to fix what is not.

Each installed shell is started once, with your start-up files, to see whether
it really loads the hook.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(a.stdout, "shellfirm %s\n%s", version(), status.Gather(cmd.Context(), a.host))
			return err
		},
	}
}

func (a *app) completionsCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:     "completions SHELL",
		Aliases: []string{"completion"},
		Short:   "Print the tab completions for " + strings.Join(shells, ", "),
		Example: `  source <(shellfirm completions bash)
  shellfirm completions zsh > "${fpath[1]}/_shellfirm"
  shellfirm completions fish > ~/.config/fish/completions/shellfirm.fish`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.Join(args, "")
			if generate := completionScript(cmd.Root(), strings.ToLower(name)); generate != nil {
				return generate(a.stdout)
			}
			return unknownName("shell", name, shells)
		},
	}
}

func completionScript(root *cobra.Command, shell string) func(io.Writer) error {
	const descriptions = true
	switch shell {
	case "bash":
		return func(w io.Writer) error { return root.GenBashCompletionV2(w, descriptions) }
	case "zsh":
		return root.GenZshCompletion
	case "fish":
		return func(w io.Writer) error { return root.GenFishCompletion(w, descriptions) }
	case "powershell":
		return root.GenPowerShellCompletionWithDesc
	}
	return nil
}
