package repo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// refspec is "[+]SOURCE[:DESTINATION]". Each side may hold one "*".
type refspec struct {
	force               bool
	source, destination string
}

func parseRefspec(text string) refspec {
	text, force := strings.CutPrefix(text, "+")
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		return refspec{force, text[:colon], text[colon+1:]}
	}
	return refspec{force: force, source: text}
}

// translate returns the destination of a ref that fits the source.
func (r refspec) translate(ref string) (string, bool) {
	before, after, wild := strings.Cut(r.source, "*")
	destination := cmp.Or(r.destination, r.source)
	if !wild {
		return destination, ref == r.source
	}
	middle, starts := strings.CutPrefix(ref, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(destination, "*", middle, 1), starts && ends
}

// translate returns the destination of a ref by the first refspec that fits.
func translate(refspecs []string, ref string) (string, bool) {
	for _, text := range refspecs {
		if destination, ok := parseRefspec(text).translate(ref); ok {
			return destination, true
		}
	}
	return "", false
}

// update is one ref that a push asks the remote to change.
type update struct {
	// ref is the full name on the remote.
	ref string
	// to is the new commit, or "" to delete the ref.
	to    git.ID
	force bool
}

// push reads the arguments of one "git push" as git does.
type push struct {
	call
	remote *remote
}

// remoteName returns the remote that a push goes to.
func (c call) remoteName() string {
	if operands := c.operands(); len(operands) > 0 {
		return operands[0]
	}
	return cmp.Or(c.Config.Get("branch."+c.Branch()+".pushremote"), c.Config.Get("remote.pushdefault"), c.fetchRemote())
}

// fetchRemote returns the remote that the current branch is pulled from.
func (c call) fetchRemote() string {
	return cmp.Or(c.Config.Get("branch."+c.Branch()+".remote"), "origin")
}

// updates returns all that the push asks for.
func (p push) updates(ctx context.Context) ([]update, error) {
	refspecs, err := p.refspecs()
	if err != nil {
		return nil, err
	}
	var updates []update
	for _, text := range refspecs {
		spec := parseRefspec(text)
		// A lease holds as long as the remote is as it was at the last fetch.
		spec.force = spec.force || p.args.Has("-f", "--force", "--force-with-lease")
		more, err := p.expand(ctx, spec)
		if err != nil {
			return nil, err
		}
		updates = append(updates, more...)
	}
	return updates, nil
}

// refspecs returns those on the command line, or else what stands in for them.
func (p push) refspecs() ([]string, error) {
	given := p.operands()[min(1, len(p.args.Operands)):]
	configured := p.Config["remote."+p.remote.name+".push"]
	switch {
	case p.args.Has("--tags") && p.args.Has("-d", "--delete", "--all", "--branches"):
		return nil, loss.ErrUnmeasurable // Git refuses.
	case p.args.Has("--tags"):
		return append(given, git.Tags+"*"), nil
	case p.args.Has("-d", "--delete"):
		for i := range given {
			given[i] = ":" + given[i]
		}
		return given, nil
	case len(given) > 0:
		return given, nil
	case p.args.Has("--all", "--branches"):
		return []string{git.Heads + "*"}, nil
	case len(configured) > 0:
		return configured, nil
	}
	return p.defaultRefspec()
}

// defaultRefspec follows push.default.
func (p push) defaultRefspec() ([]string, error) {
	mode := cmp.Or(p.Config.Get("push.default"), "simple")
	if mode == "matching" {
		return []string{":"}, nil
	}
	branch := git.Heads + p.Branch()
	upstream := p.Config.Get("branch." + p.Branch() + ".merge")
	if upstream == "" && p.Config.Bool("push.autosetupremote", false) {
		upstream = branch
	}
	pulledFrom := p.remote.name == p.fetchRemote()
	switch {
	case p.Branch() == "":
	case mode == "current", mode == "simple" && (!pulledFrom || upstream == branch):
		return []string{branch + ":" + branch}, nil
	case (mode == "upstream" || mode == "tracking") && pulledFrom && upstream != "":
		return []string{branch + ":" + upstream}, nil
	}
	return nil, loss.ErrUnmeasurable
}

// expand returns the updates that one refspec stands for.
func (p push) expand(ctx context.Context, spec refspec) ([]update, error) {
	matching := spec.source == "" && spec.destination == ""
	if !matching && !strings.Contains(spec.source, "*") {
		one, err := p.single(ctx, spec)
		return []update{one}, err
	}
	if matching {
		spec.source = git.Heads + "*"
	}
	var updates []update
	for _, name := range slices.Sorted(maps.Keys(p.refs)) {
		if ref, fits := spec.translate(name); fits && (!matching || p.remote.refs[ref] != "") {
			updates = append(updates, update{ref, p.refs[name], spec.force})
		}
	}
	return updates, nil
}

// single returns the update for a refspec that names one ref.
func (p push) single(ctx context.Context, spec refspec) (update, error) {
	local := p.localRef(spec.source)
	u := update{to: p.refs[local], force: spec.force}
	isBranch := strings.HasPrefix(local, git.Heads)
	if spec.source != "" && !isBranch {
		var err error
		if u.to, err = p.commit(ctx, spec.source); err != nil {
			return u, err
		}
	}
	switch name := spec.destination; {
	case name == "" && isBranch:
		u.ref = p.impliedDestination(spec.source, local)
	case name == "" && strings.HasPrefix(local, git.Tags):
		u.ref = local
	case strings.HasPrefix(name, "refs/"):
		u.ref = name
	case p.remote.refs["refs/"+name] != "":
		u.ref = "refs/" + name
	case p.remote.refs[git.Heads+name] != "", isBranch && p.refs[git.Tags+name] == "":
		u.ref = git.Heads + name
	default: // Perhaps a tag, of which there is no record here, or an error.
		return u, loss.ErrUnmeasurable
	}
	return u, nil
}

// localRef returns the full name of the ref that a source names, or "".
func (p push) localRef(source string) string {
	if source == "HEAD" || source == "@" {
		source = git.Heads + p.Branch()
	}
	return fullName(p.refs, source)
}

// impliedDestination returns where a branch goes when its refspec does not say.
func (p push) impliedDestination(source, branch string) string {
	if source == "HEAD" || source == "@" {
		return branch
	}
	if ref, configured := translate(p.Config["remote."+p.remote.name+".push"], branch); configured {
		return ref
	}
	if mode := p.Config.Get("push.default"); mode == "upstream" || mode == "tracking" {
		return cmp.Or(p.Config.Get("branch."+strings.TrimPrefix(branch, git.Heads)+".merge"), branch)
	}
	return branch
}
