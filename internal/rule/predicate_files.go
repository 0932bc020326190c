package rule

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/effect"
)

// onlyAddsExecute holds for "chmod +x", which takes nothing from anyone.
func onlyAddsExecute(m Match) bool {
	mode := strings.TrimLeft(m.Args.Subcommand(), "ugoa")
	return m.Step.Command.Program() == "chmod" && (mode == "+x" || mode == "+X")
}

// keepsSize holds for a truncate that makes no file smaller.
func keepsSize(m Match) bool {
	size, _ := m.Args.Value("-s", "--size")
	digits := strings.TrimRight(size.Text, "KMGTkmgtiB")
	bytes, err := strconv.ParseInt(digits, 10, 64)
	if unit := strings.ToUpper(size.Text[len(digits):]); unit != "" {
		for range strings.IndexByte("KMGT", unit[0]) + 1 {
			bytes *= 1000 // At least; a size in doubt is then flagged.
		}
	}
	return err == nil && bytes > 0 && !slices.ContainsFunc(m.Files, func(op effect.File) bool {
		info, err := os.Stat(op.Path)
		return err == nil && info.Size() > bytes
	})
}
