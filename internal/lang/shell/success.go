package shell

import "mvdan.cc/sh/v3/syntax"

// Success stands for one command's having succeeded. It leads to the
// successes without which the shell would not have run that command.
type Success struct{ before *Success }

// Requires reports whether the shell runs c only if an earlier command has succeeded: after its
// "&&" or its "|| exit", in the body of its "if", or under a script's "set -e". Nothing is known
// of the status of a subshell, a function, a loop or a pipeline.
func (c *Command) Requires(earlier *Command) bool {
	for at := c.required; at != nil; at = at.before {
		if at == earlier.Success {
			return true
		}
	}
	return false
}

// RunsAfter reports whether an earlier command has surely run, well or not, whenever c runs.
func (c *Command) RunsAfter(earlier *Command) bool {
	return earlier.Branch.Contains(c.Branch) || c.Requires(earlier)
}

// successes holds what has surely succeeded, for each way in which a statement may end.
// Under [uncertain] is what holds whenever the line goes on. Nil adds nothing to what was known.
type successes [3]*Success

// given returns the frame for code that runs only once a statement has ended with outcome.
func (f frame) given(res result, outcome status) frame {
	if known := res.successes[outcome]; known != nil {
		f.required = known
	}
	return f
}

// testing returns the frame for code whose status is looked at, where "set -e" ends nothing.
func (f frame) testing() frame {
	f.isTested = true
	return f
}

// stopsAt is [leaves] for a statement that has somewhere to lead. At a prompt, "return" is only an error.
func (f frame) stopsAt(stmt *syntax.Stmt) bool {
	switch leaver(stmt) {
	case "return":
		return f.afterFunction != nil
	case "break", "continue":
		return f.afterLoop != nil
	}
	return leaves(stmt)
}

// earlyExits counts the commands so far that may have left the function or the loop around a statement.
func (f frame) earlyExits() (count int) {
	for _, e := range []*exit{f.afterFunction, f.afterLoop, f.afterIteration} {
		if e != nil {
			count += len(e.early)
		}
	}
	return count
}
