package scan

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// Text returns a line for each finding, in the form that editors read.
func (r Result) Text() []byte {
	var text bytes.Buffer
	for _, f := range r.Findings {
		denied := ""
		if f.Denied {
			denied = " (denied)"
		}
		fmt.Fprintln(&text, printable.Line(fmt.Sprintf("%s:%d: %s %s%s: %s", f.File, f.Line, f.Severity.Upper(), f.ID, denied, f.Command)))
		if f.Ban != "" {
			fmt.Fprintln(&text, printable.Line(fmt.Sprintf("%s:%d: note: %s", f.File, f.Line, f.Ban)))
		}
	}
	return text.Bytes()
}

// These are the parts of SARIF 2.1.0 that a report needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	// sarifResult without a rule is a notification.
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

// SARIF returns the result as a SARIF 2.1.0 log from this version of the program.
func (r Result) SARIF(version string) ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}}
	driver := sarifDriver{Name: "shellfirm", Version: version, Rules: []sarifRule{}}
	for _, f := range r.Findings {
		if !slices.ContainsFunc(driver.Rules, func(known sarifRule) bool { return known.ID == f.ID }) {
			driver.Rules = append(driver.Rules, sarifRule{f.ID, sarifMessage{f.Description}})
		}
		text := f.Severity.String() + ": " + f.Description + " Command: " + f.Command
		if f.Ban != "" {
			text += "\n" + f.Ban
		}
		run.Results = append(run.Results, sarifResult{f.ID, level(f), message(text), location(f.File, f.Line)})
	}
	invocation := sarifInvocation{Successful: len(r.Errors) == 0}
	for i, problems := range [][]Problem{r.Errors, r.Warnings} {
		for _, p := range problems {
			invocation.Notifications = append(invocation.Notifications, sarifResult{"", [...]string{"error", "warning"}[i], message(p.Message), location(p.File, 0)})
		}
	}
	run.Tool.Driver, run.Invocations = driver, []sarifInvocation{invocation}
	return printable.Marshal(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}, "  ")
}

func level(f Finding) string {
	switch {
	case f.Denied, f.Severity >= rule.High:
		return "error"
	case f.Severity == rule.Medium:
		return "warning"
	}
	return "note"
}

// message escapes what a viewer would take for a link or a placeholder.
func message(text string) sarifMessage {
	return sarifMessage{strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)}
}

func location(file string, line int) []sarifLocation {
	uri := url.URL{Path: file}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	var at sarifLocation
	at.Physical.Artifact.URI, at.Physical.Region.StartLine = uri.String(), line
	return []sarifLocation{at}
}
