package guard

import (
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

// workplace returns the real working folder, and the top of its repository or "".
func workplace(view disk.View) (dir, project string) {
	at, _ := view.Git.Find(view.Host.Dir)
	return view.Paths.Follow(view.Host.Dir).Path, at.Root
}

// asShellHook judges a person's line as a shell's hook does.
func asShellHook(view disk.View, surroundings policy.Context, saving policy.Saving) policy.Judge {
	return func(s policy.Settings, selection policy.Selection) policy.Verdict {
		s.Exceptions = located(view, s.Exceptions)
		return s.Admit(selection, surroundings, policy.Person, saving)
	}
}

// offers returns the exceptions that would have spared a person the challenge.
func offers(view disk.View, settings policy.Settings, a *Assessment, saving policy.Saving) policy.Offers {
	dir, project := workplace(view)
	return settings.Offer(a.Selection, dir, project, asShellHook(view, a.Context, saving))
}

// remedies returns what would keep each check that has stopped a person's line from doing so again.
func remedies(view disk.View, settings policy.Settings, a Assessment, isHook bool) []policy.Remedy {
	judge := func(s policy.Settings, part policy.Selection) policy.Verdict {
		return s.Decide(part, a.Context, policy.Person)
	}
	if isHook {
		judge = asShellHook(view, a.Context, policy.Saving{})
	}
	dir, project := workplace(view)
	return settings.Remedies(a.Selection, dir, project, judge)
}

// Located returns the exceptions that can apply on the host, with their real paths.
func (g Guard) Located(listed []policy.Exception) []policy.Exception {
	return located(disk.NewView(g.Host), listed)
}
