package host

import "testing"

func TestUserGoesByTheEffectiveID(t *testing.T) {
	const unlisted = 1_987_654_321
	for _, c := range []struct {
		uid       int
		env, want string
	}{
		{0, "USER=ana", "root"},
		{unlisted, "LOGNAME=from-a-directory", "from-a-directory"},
		{unlisted, "USER=root", "1987654321"},
		{unlisted, "", "1987654321"},
	} {
		if got := (Host{UID: c.uid, Env: []string{c.env}}).User(); got != c.want {
			t.Errorf("user %d with %q is %q, want %q", c.uid, c.env, got, c.want)
		}
	}
}
