package effect

// maxSelections bounds how far back a line is searched for what it has selected.
const maxSelections = 64

// AnyBranch stands for a branch whose name is not known.
const AnyBranch = "*"

// Selection is a git branch and a Kubernetes context. Either may be empty.
type Selection struct{ Branch, Cluster string }

// Selected returns the branches and the clusters that earlier steps may have made current, the latest first.
// A step may fail or be skipped, so each counts beside those before it, unless this one depends on its success.
// They count beside the present branch or cluster too. Past the limit, the last branch is [AnyBranch].
func (s *Step) Selected() (branches, clusters []string) {
	var hasBranch, hasCluster bool
	for by, left := s.SelectedBy, maxSelections; by != nil; by, left = by.SelectedBy, left-1 {
		if left == 0 {
			if !hasBranch {
				branches = append(branches, AnyBranch)
			}
			break
		}
		if name := by.Selects.Branch; name != "" && !hasBranch {
			branches, hasBranch = append(branches, name), s.Command.Requires(by.Command) && by.Command.Dir == s.Command.Dir
		}
		if name := by.Selects.Cluster; name != "" && !hasCluster {
			clusters, hasCluster = append(clusters, name), s.Command.Requires(by.Command)
		}
	}
	return branches, clusters
}
