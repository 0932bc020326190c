package files

import (
	"context"
	"path"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/walk"
)

// plan is where the operations of a job begin, once their words are resolved.
type plan struct {
	starts []start
	// refused holds the real paths of folders that the program will not touch.
	refused []string
	places  places
	// partial is set when something else is touched too, and we cannot tell what.
	partial bool

	job      loss.Job
	resolver resolver
}

// start is an operand, or a start point of a search.
type start struct {
	path string
	act  *act
	// search is nil for an operand. Otherwise spelled is how find prints path.
	search  *search
	spelled string
}

// operands is one command's progress through its operands.
type operands struct {
	command *shell.Command
	kind    effect.Act
	act     *act
	// removed holds the trees that it has removed so far. A later operand that
	// leads through one is gone by its turn, as "link/" is in "rm -r link link/".
	removed map[string]bool
}

func newPlan(ctx context.Context, job loss.Job) *plan {
	job = withAllOperands(job)
	p := &plan{job: job, resolver: resolver{}}
	p.places.here = newOrigin(job.Host, p.resolver)
	for _, target := range job.Targets {
		var o operands
		for _, op := range target.Ops {
			if ctx.Err() != nil {
				p.partial = true
				return p
			}
			if op.Command != o.command || op.Act != o.kind {
				o = operands{op.Command, op.Act, actOf(op), map[string]bool{}}
			}
			switch {
			case op.Path != "":
				p.addOperand(o, op.Target, op.Path)
			case op.Target.Is(""): // Every program rejects an empty name.
			case op.Target.Feed() == nil || !p.addFeed(o, op.Target):
				p.partial = true
			}
		}
	}
	return p
}

// withAllOperands widens a plain removal to the whole command. A rule matches
// only the glob in "rm *.log notes.txt", but notes.txt goes too.
func withAllOperands(job loss.Job) loss.Job {
	plain := map[*shell.Command][]effect.Op{}
	for _, op := range job.Removals {
		if op.Act == effect.Remove {
			plain[op.Command] = append(plain[op.Command], op)
		}
	}
	job.Targets = slices.Clone(job.Targets)
	for i, target := range job.Targets {
		if !slices.ContainsFunc(target.Ops, func(op effect.Op) bool { return op.Act != effect.Remove }) &&
			len(plain[target.Command]) > len(target.Ops) {
			job.Targets[i].Ops = plain[target.Command]
		}
	}
	return job
}

func (p *plan) addOperand(o operands, word shell.Word, file string) {
	at := p.resolver.locate(file)
	switch {
	case at.err != nil:
		p.addUnreachable(file, word.Text, at.err)
		return
	case o.act.refusesDots && endsInDots(word.Text):
		if !slices.Contains(p.refused, at.resolved) {
			p.refused = append(p.refused, at.resolved)
		}
		return
	case o.removed[at.resolved] || slices.ContainsFunc(at.via, func(dir string) bool { return o.removed[dir] }):
		return
	case o.kind == effect.RemoveTree && !o.act.oneFileSystem && file[len(file)-1] != '/':
		o.removed[at.resolved] = true
	}
	p.starts = append(p.starts, start{path: at.resolved, act: o.act})
	p.places.add(o.command, word, at.resolved)
}

// addUnreachable records a path that leads nowhere, or where we may not look.
func (p *plan) addUnreachable(file, typed string, cause error) {
	p.partial = p.partial || !walk.Absent(cause)
	file = path.Clean(file)
	p.places.put(place{p.places.here.name(file, typed), file, absent})
}

// confines returns paths at or below which a survey stays, or nil if it may
// follow a link or a name that falls apart to anywhere.
func (p *plan) confines() []string {
	var paths []string
	for _, s := range p.starts {
		if s.act.met > passOver || s.act.named > passOver || s.search != nil && s.search.strays() {
			return nil
		}
		paths = append(paths, s.path)
	}
	return paths
}

// mayRepeat reports whether a survey can come to one file twice.
func (p *plan) mayRepeat() bool {
	paths := make(map[string]bool, len(p.starts))
	for _, s := range p.starts {
		if paths[s.path] || s.act.met > passOver || s.search != nil && s.search.strays() ||
			s.act.named > passOver && (len(p.starts) > 1 || s.search != nil) {
			return true
		}
		paths[s.path] = true
	}
	checked := ""
	for _, s := range p.starts {
		folder := path.Dir(s.path)
		for dir, inner := folder, s.path; folder != checked && dir != inner; dir, inner = path.Dir(dir), dir {
			if paths[dir] {
				return true
			}
		}
		if s.path != "/" {
			checked = folder
		}
	}
	return false
}
