package report

import "shellfirm/internal/policy"

// Ban is an item of a team policy's deny list.
type Ban struct {
	ID         string   `json:"id" jsonschema:"The banned check."`
	Message    string   `json:"message,omitempty" jsonschema:"The policy's own words on the ban."`
	OnBranches []string `json:"on_branches,omitempty" jsonschema:"The branches that the ban is limited to. A final * stands for any ending."`
	Policy     string   `json:"policy" jsonschema:"The file and line of the ban."`
}

// Bans returns some bans in their JSON form.
func Bans(bans []policy.Ban) []Ban {
	var reported []Ban
	for _, ban := range bans {
		reported = append(reported, Ban{ban.ID, ban.Message, ban.OnBranches, ban.Place})
	}
	return reported
}

// BanLines returns a line for each ban that a verdict names.
func BanLines(v policy.Verdict) []string {
	var lines []string
	for _, ban := range v.Bans {
		lines = append(lines, "Team policy: "+ban.String())
	}
	return lines
}
