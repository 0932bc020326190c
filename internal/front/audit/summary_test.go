package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/sandbox"
)

func summarize(t *testing.T, settings string, lines ...string) Summary {
	t.Helper()
	box := sandbox.New(t)
	box.Write("../.config/shellfirm/settings.yaml", settings)
	log := Open(box.Host)
	log.seed(t, strings.Join(lines, "\n"))
	summary, damaged, err := log.Summarize(t.Context(), box.Host, config.LoadPersonal(box.Host), Query{})
	if err != nil || damaged > 0 {
		t.Fatalf("%d damaged lines: %v", damaged, err)
	}
	return summary
}

func oldLine(id int, outcome Outcome, check, command string) string {
	return fmt.Sprintf(`{"event_id":"%d","command":%q,"matched_ids":[%q],"challenge_type":"Math","outcome":%q}`, id, command, check, outcome)
}

func TestPromptOfTheRustToolIsOneDecision(t *testing.T) {
	line := func(id int, outcome Outcome) string { return oldLine(id, outcome, "git:reset", "git reset --hard") }
	s := summarize(t, "", line(1, Cancelled), line(2, Cancelled), line(3, Cancelled), line(1, Allowed), line(3, Allowed),
		line(4, Skipped), line(5, Denied), `{"outcome":"Denied","reason":"on a deny list"}`, `{"outcome":"Denied","cause":"of a later release"}`)
	want := map[Cause]int{Declined: 2, Banned: 1, Unrecorded: 1}
	if s.Events != 7 || s.People.Confirmed != 2 || s.People.Unasked != 1 || !maps.Equal(s.People.StoppedByCause, want) {
		t.Errorf("got %+v", s)
	}
}

func TestAdviceIsTheNarrowest(t *testing.T) {
	const rm = "fs:recursively_delete"
	confirmed := func(times int, remedy string) []string {
		return slices.Repeat([]string{`{"outcome":"Allowed","cause":"confirmed","remedies":[{"check":"` + rm + `",` + remedy + `}]}`}, times)
	}
	on := func(times int, name string) []string {
		return confirmed(times, `"paths":["/p/`+name+`"],"project":"/p","ignore":["`+rm+`"]`)
	}
	unknown := func(times int) []string { return confirmed(times, `"ignore":["`+rm+`"]`) }
	old := func(check, command string) (lines []string) {
		for id := range 3 {
			lines = append(lines, oldLine(id, Cancelled, check, command), oldLine(id, Allowed, check, command))
		}
		return lines
	}
	var scattered []string
	for i := range 3 * maxGroups {
		scattered = append(scattered, on(1, fmt.Sprint(i))...)
	}
	const add = "exceptions --add " + rm
	for name, c := range map[string]struct {
		settings string
		lines    []string
		// want is a command, the start of a note, or empty if the check is not listed.
		want string
	}{
		"too few":                  {"", on(2, "a"), ""},
		"two paths":                {"", slices.Concat(on(2, "a"), on(1, "b")), add + " --path /p/a --path /p/b"},
		"many paths":               {"", scattered, add + " --project /p"},
		"a habit among many paths": {"", slices.Concat(on(3, "a"), scattered), add + " --path /p/a"},
		"a rare unknown target":    {"", slices.Concat(on(2, "a"), unknown(2)), add + " --path /p/a"},
		"unknown targets":          {"", unknown(3), "ignore " + rm},
		"a path that is no text":   {"", on(3, `a\n`), add + " --project /p"},
		"a hidden path":            {"", confirmed(3, `"paths":["***"],"ignore":["`+rm+`"]`), "The log does not hold"},
		"nothing lost":             {"", confirmed(3, `"allow_recoverable":true,"ignore":["`+rm+`"]`), "set allow_recoverable true"},
		"a wider exception stands": {"exceptions: [{check: '" + rm + "', project: /p}]", on(3, "a"), ""},
		"another's exception":      {"exceptions: [{check: 'git:reset', project: /p}]", on(3, "a"), add + " --path /p/a"},
		"its group is off":         {"disabled_groups: [fs]", on(3, "a"), ""},
		"banned since":             {"deny_patterns_ids: ['" + rm + "']", on(3, "a"), "A team policy or a deny list"},
		"a declined check as well": {"", append(confirmed(3, `"ignore":["`+rm+`","git:reset"]`), oldLine(1, Denied, "git:reset", "")), "No setting"},
		"old lines of a push":      {"", old("git:force_push", "git push -f"), "ignore git:force_push"},
		"old lines of a reset":     {"", old("git:reset", "git reset --hard"), "The log does not hold"},
		"old lines of a removal":   {"", old(rm, "rm -rf ./src"), "The log does not hold"},
		"a check that has gone":    {"", old("team:gone", "gone"), ""},
	} {
		var got []string
		for _, habit := range summarize(t, c.settings, c.lines...).AlwaysConfirmed {
			for _, advice := range habit.Advice {
				got = append(got, strings.TrimPrefix(advice.Command, "shellfirm config "))
			}
			if habit.Note != "" {
				got = append(got, habit.Note[:min(len(habit.Note), max(1, len(c.want)))])
			}
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
