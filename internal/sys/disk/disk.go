// Package disk joins what the parts of one check share, so that they follow
// each link and open each repository only once.
package disk

import (
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// View is a host as one check sees it.
type View struct {
	Host  host.Host
	Paths *paths.Resolver
	Git   *git.Repositories
}

// NewView returns a view that has seen nothing yet.
func NewView(h host.Host) View {
	resolver := &paths.Resolver{IgnoresCase: h.IgnoresCase}
	return View{h, resolver, git.NewRepositories(h, resolver)}
}
