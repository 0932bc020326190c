package connect

import (
	"slices"
)

// Facts is what connecting an agent involves, for the reference.
type Facts struct {
	Files map[Part][]string
	// Events and Tools are empty where the hook is a plugin or a script.
	Events, Tools []string
	// OffSwitches are the agent's settings that keep the hook from running.
	OffSwitches []string
	// Steps are what the user must still do.
	Steps []string
}

// Facts describes the agent's entries.
func (a Agent) Facts() Facts {
	facts := Facts{Files: map[Part][]string{}}
	for _, e := range a.entries {
		facts.Files[e.part] = append(facts.Files[e.part], e.path)
		if e.step != "" {
			facts.Steps = append(facts.Steps, e.step)
		}
		hook, _ := e.editor.(hookEntry)
		for _, event := range hook.events {
			facts.Events = append(facts.Events, event.name)
			if event.matcher != "" && !slices.Contains(facts.Tools, event.matcher) {
				facts.Tools = append(facts.Tools, event.matcher)
			}
		}
	}
	for _, s := range a.off {
		facts.OffSwitches = append(facts.OffSwitches, s.key+": "+s.value)
	}
	return facts
}
