package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// Vacate follows the files that the line moves aside, and adds to cmd.Vacant those
// that it writes anew: `mv .env .env.old && cp .env.example .env` overwrites nothing.
func (s *Scratch) Vacate(cmd *shell.Command, ops []Op) {
	moves := gnuName(cmd.Program()) == "mv" && !slices.ContainsFunc(ops, s.mayNotLand)
	if !moves && len(s.vacated) == 0 {
		return
	}
	cmd.Vacant = slices.Clip(cmd.Vacant)
	for _, op := range ops {
		if op.Path == "" {
			continue
		}
		file := filepath.Clean(op.Path)
		branch, vacant := s.vacated[file]
		delete(s.vacated, file)
		switch {
		case moves && op.Act == MoveAway:
			s.vacated[file] = cmd.Branch
		case vacant && branch.Holds(cmd.Branch):
			cmd.Vacant = append(cmd.Vacant, op.Path)
		}
	}
}

// mayNotLand reports whether an operation of mv shows that it may move nothing:
// it spares what is at the destination, or the folder there is missing.
func (s *Scratch) mayNotLand(op Op) bool {
	switch {
	case op.Act != Replace:
		return op.Act == Edit
	case op.Path == "":
		return strings.Contains(op.Target.Text, "/")
	}
	dir := filepath.Dir(op.Path)
	return absent(dir) && !s.WillExist(dir)
}
