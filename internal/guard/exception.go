package guard

import (
	"slices"
	"strings"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
)

// located gives exceptions their real paths, and leaves out any that holds the home folder.
// A link at the place itself is not followed, or repointing it would move the exception.
func located(view disk.View, listed []policy.Exception) (exceptions []policy.Exception) {
	for _, e := range listed {
		if rest, atHome := strings.CutPrefix(e.Place, "~/"); atHome {
			e.Place = view.Host.Home() + "/" + rest
		}
		e.Place = view.Paths.Locate(e.Place).Path
		if !paths.Within(view.Paths.Follow(view.Host.Home()).Path, e.Place) {
			exceptions = append(exceptions, e)
		}
	}
	return exceptions
}

// offers returns the exceptions that would have spared a person the challenge.
func offers(view disk.View, settings policy.Settings, a *Assessment, saving policy.Saving) policy.Offers {
	ifEnough := func(proposed []policy.Exception) []policy.Exception {
		with := settings
		with.Exceptions = slices.Concat(settings.Exceptions, located(view, proposed))
		if with.Admit(a.Selection, a.Context, policy.Person, saving).Action.Stops() {
			return nil
		}
		return proposed
	}
	project, _ := view.Git.Find(view.Host.Dir)
	proposed := settings.Propose(a.Selection, view.Paths.Follow(view.Host.Dir).Path, project.Root)
	return policy.Offers{OnPaths: ifEnough(proposed.OnPaths), InProject: ifEnough(proposed.InProject)}
}

// remedies returns what would keep each check that has stopped a person's line from doing so again.
func remedies(view disk.View, settings policy.Settings, a Assessment, isHook bool) []policy.Remedy {
	project, _ := view.Git.Find(view.Host.Dir)
	dir := view.Paths.Follow(view.Host.Dir).Path
	return settings.Remedies(a.Selection, dir, project.Root, func(s policy.Settings, part policy.Selection) policy.Verdict {
		if !isHook {
			return s.Decide(part, a.Context, policy.Person)
		}
		s.Exceptions = located(view, s.Exceptions)
		return s.Admit(part, a.Context, policy.Person, policy.Saving{})
	})
}

// Located returns the exceptions that can apply on the host, with their real paths.
func (g Guard) Located(listed []policy.Exception) []policy.Exception {
	return located(disk.NewView(g.Host), listed)
}
