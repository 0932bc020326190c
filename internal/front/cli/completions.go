package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) completionsCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:     "completions SHELL",
		Aliases: []string{"completion"},
		Short:   "Print the tab completions for " + strings.Join(shells, ", "),
		Example: `  source <(shellfirm completions bash)    # needs bash-completion
  shellfirm completions zsh > "${fpath[1]}/_shellfirm"
  shellfirm completions fish > ~/.config/fish/completions/shellfirm.fish`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			const descriptions = true
			name := strings.Join(args, "")
			switch strings.ToLower(name) {
			case "bash":
				return cmd.Root().GenBashCompletionV2(a.stdout, descriptions)
			case "zsh":
				return cmd.Root().GenZshCompletion(a.stdout)
			case "fish":
				return cmd.Root().GenFishCompletion(a.stdout, descriptions)
			case "powershell":
				return cmd.Root().GenPowerShellCompletionWithDesc(a.stdout)
			}
			return unknownName("shell", name, shells)
		},
	}
}
