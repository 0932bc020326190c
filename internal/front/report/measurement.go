package report

import (
	"cmp"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// Recoverable is the loss line of what loses nothing.
const Recoverable = "Recoverable: everything is committed or can be rebuilt"

// namesShown is how many names a sentence gives of one kind.
const namesShown = 3

// Measurement is a blast radius. What was not measured is absent. Its text may hold raw file names.
type Measurement struct {
	Scope  string   `json:"blast_radius_scope,omitempty" jsonschema:"RESOURCE, PROJECT, NAMESPACE or MACHINE. For a whole line, the scope, the detail and the count are those of the widest rule."`
	Detail string   `json:"blast_radius_detail,omitempty" jsonschema:"What the command touches, in words."`
	Notes  []string `json:"blast_radius_notes,omitempty" jsonschema:"Further lines, such as what holds data."`
	Loss   string   `json:"blast_radius_loss,omitempty" jsonschema:"What cannot be recovered, or that everything can. For a whole line it counts every command, matched or not."`
	Impact *Impact  `json:"impact,omitempty" jsonschema:"The same in numbers. Whatever was not measured is absent."`
}

// Impact gives a measurement to programs.
type Impact struct {
	Count         int      `json:"count" jsonschema:"How many are touched."`
	Unit          string   `json:"unit" jsonschema:"Of what, in the plural: files, commits and so on."`
	Bytes         *int64   `json:"bytes,omitempty" jsonschema:"Their apparent size. A file with several hard links counts once."`
	AtLeast       bool     `json:"at_least" jsonschema:"Whether the numbers are lower bounds."`
	Sample        []string `json:"sample,omitempty" jsonschema:"Up to five of the things lost, the most precious first."`
	Unrecoverable *int     `json:"unrecoverable,omitempty" jsonschema:"How many files are lost for good or, if none is, how many commits and stashes. It is 0 only when nothing is lost."`
}

// Lines returns the detail and the notes as a banner shows them.
func (m Measurement) Lines() []string {
	if m.Detail == "" {
		return nil
	}
	return append([]string{"Blast radius: " + m.Detail}, m.Notes...)
}

// ofFinding words what one rule's matches do.
func ofFinding(a guard.Assessment, f policy.Finding) Measurement {
	m, entries := Measurement{}, f.Ledger.Entries
	switch {
	case f.Scope == 0 || len(entries) == 0:
	case entries[0].Files != nil:
		m = ofFiles(f.Rule.Probe, entries)
	case entries[0].Git != nil:
		m = ofGit(f.Rule.Probe, entries)
	case entries[0].Containers != nil:
		m = ofContainers(f.Rule.Probe, entries[0].Containers)
	case entries[0].Stack != nil:
		m = ofStack(entries[0].Stack)
	case entries[0].Database != nil:
		if m = ofDatabase(a.Dir, entries[0]); m.Impact == nil { // Which database it is matters, even with no number.
			return m
		}
	default:
		m = ofResources(f.Rule.Probe, entries[0])
	}
	if m.Impact == nil || f.Assumed != nil && m.Impact.Count == 0 {
		return Measurement{}
	}
	m.Scope = f.Scope.String()
	m.addCaveats(a, f)
	if entries[0].Subject == nil && (entries[0].Git == nil || !entries[0].Step.Opaque || f.Ledger.Lost().Count() > 0) {
		m.setLoss(a.Dir, f.Ledger, f.Recoverable)
		// A file may be recoverable only through a commit or a stash that another step drops.
		if lost := a.Ledger.Lost(); f.Ledger.Lost().Count() == 0 && len(lost.Commits)+len(lost.Stashes) > 0 {
			m.Impact.Unrecoverable = nil
		}
	}
	return m
}

func (m *Measurement) addCaveats(a guard.Assessment, f policy.Finding) {
	switch len(f.Assumed) {
	case 0:
	case 1:
		m.Notes = append(m.Notes, "Assumes that "+f.Assumed[0]+" is empty.")
	default:
		m.Notes = append(m.Notes, "Assumes that "+strings.Join(f.Assumed, " and ")+" are empty.")
	}
	if f.Ledger.Unknown.Has(loss.Elsewhere) {
		m.Impact.AtLeast = true
		m.Notes = append(m.Notes, "Leaves out what runs on another machine or in a container.")
	}
	if slices.ContainsFunc(f.Ledger.Entries, func(e *loss.Entry) bool { return followsOthers(a.Ledger, e) }) {
		m.Notes = append(m.Notes, "Measured before the other commands on the line have run.")
	}
	if f.Assumed == nil && slices.ContainsFunc(f.Matches, func(m rule.Match) bool { return m.Step.Command.Supposed }) {
		m.Notes = append(m.Notes, "Counts each value that a branch or a default may give a variable.")
	}
}

// followsOthers reports whether other steps may change what an entry has counted. Git and the
// programs that work on files are each counted as if the other had not run.
func followsOthers(line loss.Ledger, e *loss.Entry) bool {
	if e.Subject != nil {
		return false
	}
	earlier := line.Entries[:max(slices.Index(line.Entries, e), 0)]
	return e.Step.MayLoseLess || slices.ContainsFunc(earlier, func(other *loss.Entry) bool {
		return other.Step != e.Step && other.Subject == nil && (other.Git != nil || e.Git != nil)
	})
}

// ofLine gives the widest finding's numbers, with the losses of the whole line.
func ofLine(a guard.Assessment, rules []MatchedRule) Measurement {
	var m Measurement
	var widest policy.Finding
	for i, f := range a.Findings {
		if rules[i].Impact != nil && f.Scope > widest.Scope {
			m, widest = rules[i].Measurement, f
			m.Impact = new(*m.Impact)
		}
	}
	own, ledger := m, a.Ledger
	if m.Impact == nil {
		m.Impact = &Impact{}
	} else if widest.Ledger.Entries[0].Subject == nil {
		m.Impact.Sample = nil
	}
	everyRule := !slices.ContainsFunc(a.Findings, func(f policy.Finding) bool { return !f.Recoverable })
	m.setLoss(a.Dir, ledger, everyRule && ledger.NothingLost() && len(a.Findings) > 0)
	if ledger.Reasons().Has(loss.Opaque|loss.Elsewhere) || ledger.Reasons().Has(loss.MayBeLess|loss.Guessed) && ledger.Lost().Count() > 0 {
		m.Impact.Unrecoverable = nil
	}
	if widest.Assumed != nil && m.Loss == "" {
		m.Loss = own.Loss
	}
	if own.Impact == nil {
		m.Impact = nil
	}
	return m
}

// setLoss words what a ledger loses. The count is left out when it may be too low, unless the impact says so.
func (m *Measurement) setLoss(dir string, ledger loss.Ledger, recoverable bool) {
	lost, reasons := ledger.Lost(), ledger.Reasons()
	var files, phrases, sentences, sample []string
	for _, item := range lost.Files.Sample {
		files = append(files, strings.TrimPrefix(item.Path(), paths.Real(dir)+"/"))
	}
	add := func(noun string, count int, names []string) {
		if count > 0 {
			phrases, sample = append(phrases, printable.Count(count, noun)+" ("+abridge(names, count)+")"), append(sample, names...)
		}
	}
	add("file", lost.Files.Count, files)
	add("commit", len(lost.Commits), commitNames(lost.Commits))
	add("stash", len(lost.Stashes), commitNames(lost.Stashes))

	partial := reasons.Has(loss.Partial|loss.Unmeasured|loss.Outdated) || m.Impact.AtLeast
	switch {
	case recoverable:
		sentences = []string{Recoverable}
	case len(phrases) > 0 && partial:
		sentences = []string{"Cannot be recovered: at least " + strings.Join(phrases, ", ")}
	case len(phrases) > 0:
		sentences = []string{"Cannot be recovered: " + strings.Join(phrases, ", ")}
	}
	if verb := pushVerb(ledger); verb != "" && (len(lost.Overwritten) > 0 || len(sentences) == 0 && !partial && !reasons.Has(loss.MayBeMore|loss.MayBeNew)) {
		sentences = append(sentences, verb+" "+printable.Count(len(lost.Overwritten), "commit")+" on the remote, as of the last fetch")
		sample = append(sample, slices.DeleteFunc(commitNames(lost.Overwritten), func(name string) bool { return slices.Contains(sample, name) })...)
	}
	m.Loss, m.Impact.Unrecoverable = strings.Join(sentences, ". "), nil
	if sample = append(sample, m.Impact.Sample...); len(sample) > 0 {
		m.Impact.Sample = sample[:min(len(sample), loss.SampleSize)]
	}
	if count := lost.Count(); count > 0 && (!partial || m.Impact.AtLeast) || !partial && !reasons.Has(loss.MayBeMore|loss.MayBeNew|loss.Guessed) {
		m.Impact.Unrecoverable = &count
	}
}

// pushVerb says what the ledger's pushes do to commits on a remote, or is "" if none forces or deletes anything.
func pushVerb(ledger loss.Ledger) (verb string) {
	for _, e := range ledger.Entries {
		if e.Git != nil && e.Step.Git.Verb == effect.GitPush && e.Unknown.Has(loss.Unproven) && !e.Unknown.Has(loss.Outdated) {
			if len(e.Git.Deleted) == 0 {
				return "Overwrites"
			}
			verb = cmp.Or(verb, "Orphans")
		}
	}
	return verb
}

func commitNames(commits []git.Commit) (names []string) {
	for _, commit := range commits[:min(len(commits), loss.SampleSize)] {
		names = append(names, commit.String())
	}
	return names
}

// abridge joins the first few of count names.
func abridge(names []string, count int) string {
	if names = names[:min(len(names), namesShown)]; count > len(names) {
		return strings.Join(names, ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
