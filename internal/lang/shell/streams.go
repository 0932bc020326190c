package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// frame is what a statement inherits from the constructs around it.
type frame struct {
	stdin Input
	// ownsStdin is set when a simple command has redirected stdin for itself.
	ownsStdin bool
	// stdout is nil unless a pipe or a substitution reads it.
	stdout *output
	// stdoutFile is the path that it is redirected to instead, if that is known.
	stdoutFile string
	// conditional is set inside a branch that may not run.
	conditional bool
	unordered   bool
	// repeated is set inside a loop that is not unrolled.
	repeated bool
	// supposed and within become a [Command]'s Supposed and Branch.
	supposed bool
	within   *Branch
	// required is what must have succeeded for the statement to run, and isTested is set by [frame.testing].
	required *Success
	isTested bool
	// vacant lists the paths at which the latest test of its kind found no file.
	vacant []string
	// afterFunction, afterLoop and afterTurn are where return, break and continue lead.
	afterFunction, afterLoop, afterIteration *exit
	position                                 position
	// doubtful becomes a [Command]'s Doubtful, and readsAll is [Options.ReadAll].
	doubtful, readsAll bool
	// forks counts the pipelines and background jobs around the statement.
	forks int
}

func (f frame) concurrent() frame {
	f.unordered = true
	f.forks++
	return f
}

// optional returns the frame for code that what comes after it cannot take to have run.
func (f frame) optional() frame {
	f.within = &Branch{outer: f.within}
	return f
}

func (f frame) branch() frame {
	f.conditional = true
	return f.optional()
}

func (f frame) alternative() frame {
	f = f.branch()
	f.within.isAlternative = true
	return f
}

// output collects what the commands before a pipe, or inside a substitution, print.
type output struct {
	texts   []Word
	writers []*Command
	// partial is set when texts is not all that is printed, or not surely printed.
	partial bool
}

func (f frame) print(cmd *Command, text Word, known bool) {
	if out := f.stdout; out != nil {
		out.writers = append(out.writers, cmd)
		out.partial = out.partial || !known || f.conditional
		if known {
			out.texts = append(out.texts, text)
		}
	}
}

func (o *output) input() Input {
	var in Input
	if len(o.writers) == 1 {
		in.From = o.writers[0]
	}
	if len(o.texts) > 0 {
		texts := o.texts
		if o.partial {
			texts = append(texts, Unknown(Gap{Source: "…"}))
		}
		in.Text = new(Join(texts, ""))
	}
	return in
}

// capture reads statements in a subshell, and returns what they print.
func (r *Reader) capture(stmts []*syntax.Stmt, f frame) *output {
	f.stdout, f.stdoutFile, f.conditional = &output{}, "", false
	r.subshell(stmts, f.testing()) // A substitution does not inherit "set -e".
	return f.stdout
}

// redirect applies redirections to f, and returns the files that they write.
func (r *Reader) redirect(redirects []*syntax.Redirect, f frame) (frame, []Redirect) {
	var writes []Redirect
	outer := f
	for _, rd := range redirects {
		fd := ""
		if rd.N != nil {
			fd = rd.N.Value
		}
		switch rd.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.RdrIn:
			if in := r.input(rd, outer); fd == "" || fd == "0" {
				f.stdin = in
			}
		case syntax.DplIn:
			r.substitutions(rd.Word, outer)
		default:
			own := r.writes(rd, outer)
			writes = append(writes, own...)
			if fd == "" || fd == "1" {
				if f.stdout, f.stdoutFile = nil, ""; len(own) == 1 {
					f.stdoutFile = r.path(own[0].Target)
				}
			}
		}
	}
	return f, writes
}

func (r *Reader) writes(rd *syntax.Redirect, f frame) []Redirect {
	appends := slices.Contains([]syntax.RedirOperator{
		syntax.AppOut, syntax.AppClob, syntax.AppAll, syntax.AppAllClob, syntax.RdrInOut,
	}, rd.Op)
	var writes []Redirect
	for _, target := range r.fields(f, rd.Word) {
		if descriptor := rd.Op == syntax.DplOut && strings.Trim(target.Text, "0123456789-") == ""; !descriptor {
			writes = append(writes, Redirect{target, appends})
		}
	}
	return writes
}

func (r *Reader) input(rd *syntax.Redirect, f frame) Input {
	switch {
	case rd.Op == syntax.RdrIn:
		return FileInput(r.single(rd.Word, f, expand.Literal))
	case rd.Op == syntax.WordHdoc:
		text := r.single(rd.Word, f, expand.Literal)
		if feed := text.Feed(); feed != nil {
			return Input{From: feed.From}
		}
		return Input{Text: new(Join([]Word{text, {}}, "\n"))}
	case rd.Hdoc != nil && strings.ContainsAny(r.source(rd.Word), `'"\`): // A quoted body is not expanded.
		return Input{Text: new(r.gaps.decode(rd.Hdoc.Lit()))}
	}
	return Input{Text: new(r.single(rd.Hdoc, f, expand.Document))}
}

// FileInput returns the input that reads a file, which may be a process substitution.
func FileInput(file Word) Input {
	if gaps := file.Gaps(); len(gaps) == 1 && gaps[0].Stream != nil {
		return *gaps[0].Stream
	}
	return Input{File: &file}
}
