package git

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// ErrUnpredictable reports a push whose destinations cannot be told, or that git will refuse.
var ErrUnpredictable = errors.New("the push cannot be worked out")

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
		return destination, ref == r.source || ref == Heads+r.source
	}
	middle, starts := strings.CutPrefix(ref, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(destination, "*", middle, 1), starts && ends
}

// translate returns the destination of a ref by the first refspec that fits, or "".
func translate(refspecs []string, ref string) (destination string, force bool) {
	for _, text := range refspecs {
		spec := parseRefspec(text)
		if destination, ok := spec.translate(ref); ok {
			return destination, spec.force
		}
	}
	return "", false
}

// Tracking returns the ref here that follows a ref of a remote, or "".
func (c Config) Tracking(remote, ref string) string {
	if remote == "." {
		return ref
	}
	tracking, _ := translate(c["remote."+remote+".fetch"], ref)
	return tracking
}

// RemoteRefs rebuilds a remote's branches as of the last fetch. It fails if there is
// no such record: for a URL, a mirror, or a remote that is pushed to somewhere else.
func (c Config) RemoteRefs(name string, refs Refs) (_ Refs, recorded bool) {
	remote, fetch := Refs{}, c["remote."+name+".fetch"]
	for _, text := range fetch {
		spec := parseRefspec(text)
		back := refspec{source: spec.destination, destination: spec.source}
		for tracking, id := range refs {
			// Local branches and tags say nothing about the remote.
			if ref, fits := back.translate(tracking); fits && strings.HasPrefix(back.source, Remotes) {
				remote[ref] = id
			}
		}
	}
	negative := slices.ContainsFunc(fetch, func(text string) bool { return strings.HasPrefix(text, "^") })
	urls := slices.Concat(c["remote."+name+".url"], c["remote."+name+".pushurl"])
	return remote, len(remote) > 0 && !negative && len(slices.Compact(urls)) <= 1 && !c.Mirrors(name)
}

// Mirrors reports whether every push to a remote is a "push --mirror".
func (c Config) Mirrors(remote string) bool { return c.Bool("remote."+remote+".mirror", false) }

// PushRequest is what the words of a "git push" ask for.
type PushRequest struct {
	// Operands are the remote and then the refspecs.
	Operands                 []string
	Force, Delete, All, Tags bool
}

// Push works out where a push goes, as git does.
type Push struct {
	PushRequest
	Config Config
	// Branch is the current one, or "".
	Branch           string
	Refs, RemoteRefs Refs
	// Resolve returns the commit that a revision must name.
	Resolve func(revision string) (ID, error)
}

// Update is one ref that a push asks the remote to change.
type Update struct {
	// Ref is the full name on the remote, and Source that of the ref here, or "".
	Ref, Source string
	// To is the new commit, or "" to delete the ref.
	To    ID
	Force bool
}

// Remote returns the name of the remote that the push goes to.
func (p Push) Remote() string {
	if len(p.Operands) > 0 {
		return p.Operands[0]
	}
	return cmp.Or(p.Config.Get("branch."+p.Branch+".pushremote"), p.Config.Get("remote.pushdefault"), p.fetchRemote())
}

// fetchRemote returns the remote that the current branch is pulled from.
func (p Push) fetchRemote() string {
	return cmp.Or(p.Config.Get("branch."+p.Branch+".remote"), "origin")
}

// Updates returns all that the push asks for.
func (p Push) Updates() ([]Update, error) {
	refspecs, err := p.refspecs()
	var updates []Update
	for _, text := range refspecs {
		spec := parseRefspec(text)
		spec.force = spec.force || p.Force
		more, err := p.expand(spec)
		if err != nil {
			return nil, err
		}
		updates = append(updates, more...)
	}
	return updates, err
}

// refspecs returns those on the command line, or else what stands in for them.
func (p Push) refspecs() ([]string, error) {
	given := slices.Clone(p.Operands[min(1, len(p.Operands)):])
	configured := p.Config["remote."+p.Remote()+".push"]
	switch {
	case p.Tags && (p.Delete || p.All):
		return nil, ErrUnpredictable
	case p.Tags:
		return append(given, Tags+"*"), nil
	case p.Delete:
		for i := range given {
			given[i] = ":" + given[i]
		}
		return given, nil
	case len(given) > 0:
		return given, nil
	case p.All || p.Config.Mirrors(p.Remote()):
		return []string{Heads + "*"}, nil
	case len(configured) > 0:
		return configured, nil
	}
	return p.defaultRefspec()
}

// defaultRefspec follows push.default.
func (p Push) defaultRefspec() ([]string, error) {
	mode := cmp.Or(p.Config.Get("push.default"), "simple")
	branch, upstream := Heads+p.Branch, p.Config.Get("branch."+p.Branch+".merge")
	if upstream == "" && p.Config.Bool("push.autosetupremote", false) {
		upstream = branch
	}
	switch pulledFrom := p.Remote() == p.fetchRemote(); {
	case mode == "matching":
		return []string{":"}, nil
	case p.Branch == "":
	case mode == "current", mode == "simple" && (!pulledFrom || upstream == branch):
		return []string{branch + ":" + branch}, nil
	case (mode == "upstream" || mode == "tracking") && pulledFrom && upstream != "":
		return []string{branch + ":" + upstream}, nil
	}
	return nil, ErrUnpredictable
}

// expand returns the updates that one refspec stands for.
func (p Push) expand(spec refspec) ([]Update, error) {
	matching := spec.source == "" && spec.destination == ""
	if !matching && !strings.Contains(spec.source, "*") {
		one, err := p.single(spec)
		return []Update{one}, err
	}
	if matching {
		spec.source = Heads + "*"
	}
	var updates []Update
	for _, name := range slices.Sorted(maps.Keys(p.Refs)) {
		if ref, fits := spec.translate(name); fits && (!matching || p.RemoteRefs[ref] != "") {
			updates = append(updates, Update{ref, name, p.Refs[name], spec.force})
		}
	}
	return updates, nil
}

// single returns the update for a refspec that names one ref.
func (p Push) single(spec refspec) (u Update, err error) {
	isHead := spec.source == "HEAD" || spec.source == "@"
	if u.Source = p.Refs.FullName(spec.source); isHead {
		u.Source = p.Refs.FullName(Heads + p.Branch)
	}
	u.To, u.Force = p.Refs[u.Source], spec.force
	isBranch := strings.HasPrefix(u.Source, Heads)
	if spec.source != "" && !isBranch {
		if u.To, err = p.Resolve(spec.source); err != nil {
			return u, err
		}
	}
	switch name := spec.destination; {
	case name == "" && isBranch && !isHead:
		p.implyDestination(&u)
	case name == "" && (isBranch || strings.HasPrefix(u.Source, Tags)):
		u.Ref = u.Source
	case strings.HasPrefix(name, "refs/"):
		u.Ref = name
	case p.RemoteRefs["refs/"+name] != "":
		u.Ref = "refs/" + name
	case p.RemoteRefs[Heads+name] != "", isBranch && p.Refs[Tags+name] == "":
		u.Ref = Heads + name
	default: // It may be a tag, of which there is no record here, or an error.
		return u, ErrUnpredictable
	}
	return u, nil
}

// implyDestination fills in where a branch goes when its refspec does not say. A configured refspec may force it too.
func (p Push) implyDestination(u *Update) {
	configured, force := translate(p.Config["remote."+p.Remote()+".push"], u.Source)
	if configured != "" && !strings.HasPrefix(configured, "refs/") {
		configured = Heads + configured
	}
	upstream := ""
	if mode := p.Config.Get("push.default"); mode == "upstream" || mode == "tracking" {
		upstream = p.Config.Get("branch." + strings.TrimPrefix(u.Source, Heads) + ".merge")
	}
	u.Ref, u.Force = cmp.Or(configured, upstream, u.Source), u.Force || force
}
