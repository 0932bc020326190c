package config

import (
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/paths"
)

func TestReachingLeavesTheOriginal(t *testing.T) {
	box := sandbox.New(t)
	box.Write(PolicyName, "deny: [a:a, a:b, a:c]\nchecks: [{id: a:a, test: a}]")
	box.Write("b/"+PolicyName, "deny: [b:b]\nchecks: [{id: b:b, test: b}]")
	box.Write("c/"+PolicyName, "deny: [c:c]")
	c := mustLoad(t, box)
	inB, inC := c.Reaching(new(paths.Resolver), box.Path("b/not/made/yet"), box.Path("b")), c.Reaching(new(paths.Resolver), box.Path("c"))
	expectEqual(t, inB.Settings.Team.Denied()[3:], []string{"b:b"})
	expectEqual(t, inC.Settings.Team.Denied()[3:], []string{"c:c"})
	expectEqual(t, len(c.Settings.Origins), 1)
}

func TestAPolicyLoosensNothing(t *testing.T) {
	box := sandbox.New(t)
	box.Write(PolicyName, stored(t, "settings.yaml"))
	got, want := mustLoad(t, box).Settings, policy.Defaults()
	want.Context.ProtectedBranches = append(want.Context.ProtectedBranches, "trunk", "hotfix/*")
	want.Context.ProductionClusters = append(want.Context.ProductionClusters, "customers")
	want.Context.ProductionVariables = append(want.Context.ProductionVariables, policy.Variable{Name: "APP_TIER", Value: "gold"})
	want.Context.SensitivePaths = []string{"/var/lib/ledger"}
	expectEqual(t, got, want)
}

func TestALinkLeadsAroundNoPolicy(t *testing.T) {
	box := sandbox.New(t)
	box.Write("repo/"+PolicyName, "deny: [a:b]")
	box.Files("repo/sub/file")
	box.Link("shortcut", "repo/sub")
	box.Host.Dir = box.Path("shortcut")
	expectEqual(t, mustLoad(t, box).Settings.Team.Denied(), []string{"a:b"})
	for _, dir := range []string{"/..", "/not/made/yet", "/../sub/"} {
		expectEqual(t, Config{}.Reaching(new(paths.Resolver), box.Host.Dir+dir).Settings.Team.Denied(), []string{"a:b"})
	}
}
