package cli

import (
	"errors"
	"fmt"
	"strings"

	"shellfirm/internal/sys/printable"
)

// The exit codes. Programs read them as verdicts, so they never change.
const (
	exitRisky   = 1
	exitUsage   = 2
	exitMisuse  = 64
	exitRefused = 65
	exitConfig  = 78

	// exitSaved lets a line run, and asks for post-command afterwards. Only a hook that names its call gets it.
	exitSaved = 10
	// exitEdit refuses a line, and asks the hook to put it back in the editor. Only a hook that can do so gets it.
	exitEdit = 66
	// exitFailed is a command other than a check that failed or was declined.
	exitFailed = 1
	// exitBadPolicy is a policy that does not validate.
	exitBadPolicy = 65
)

// exitError ends the program with a code other than exitUsage.
// Without a cause, nothing is printed.
type exitError struct {
	code  int
	cause error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprint("exit status ", e.code)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// exit ends the program silently, for a verdict that has been shown already.
func exit(code int) error { return &exitError{code: code} }

// fail ends the program with a message and a particular code.
func fail(code int, cause error) error { return &exitError{code, cause} }

// hintedError knows what the user should do next, as does any error with a Hint method.
type hintedError struct {
	error
	hint string
}

func (e hintedError) Hint() string  { return e.hint }
func (e hintedError) Unwrap() error { return e.error }

func withHint(err error, hint string) error { return hintedError{err, hint} }

// unknownName reports an argument that is missing, or is none of the names.
func unknownName(kind, given string, names []string) error {
	err := fmt.Errorf("unknown %s %q", kind, given)
	if given == "" {
		err = fmt.Errorf("no %s is named", kind)
	}
	return withHint(err, "name one of "+strings.Join(names, ", "))
}

// exitCode reports err and returns the code that it calls for.
func (a *app) exitCode(err error) int {
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{exitUsage, err}
	}
	if exit.cause != nil {
		a.report("error", exit.cause)
	}
	return exit.code
}

// warn reports a problem that changes no verdict.
func (a *app) warn(err error) { a.report("warning", err) }

func (a *app) report(kind string, err error) {
	fmt.Fprintf(a.stderr, "shellfirm: %s: %s\n", kind, printable.Brief(err.Error()))
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) && hinted.Hint() != "" {
		fmt.Fprintf(a.stderr, "shellfirm: hint: %s\n", printable.Brief(hinted.Hint()))
	}
}
