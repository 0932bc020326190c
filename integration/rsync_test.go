//go:build integration

package integration

import (
	"testing"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

func TestMirroringAFolder(t *testing.T) {
	const stock = `rm -rf src dst; mkdir -p src/sub src/cache dst/old/cache dst/src; echo a >src/a; echo longer >dst/a; echo s >src/same; cp -p src/same dst
echo 1 >dst/extra; echo 2 >dst/old/y; echo 3 >dst/old/b.log; echo 4 >dst/old/cache/z; echo 5 >dst/cache; echo 6 >dst/src/gone; echo 7 >src/sub/new; rmdir src/cache`
	s := &site{Sandbox: sandbox.New(t)}
	contents := func() []string { return s.run(t, "find dst -type f -exec cksum {} +") }
	for _, line := range []string{
		"rsync -a --delete src/ dst/",
		"rsync -a --delete src dst",
		"rsync -avH --delete-after --exclude '*.log' src/ dst",
		"rsync -rc --del --exclude=cache/ --exclude a src/ dst",
		"rsync -a --delete --exclude old src/ dst",
	} {
		s.run(t, stock)
		before, predicted := contents(), s.predict(t, line)
		s.carryOut(t, line)
		if gone := missing(before, contents()); predicted.Impact.Count != len(gone) || len(gone) == 0 {
			t.Errorf("%s: predicted %q, and really gone: %q", line, predicted.Detail, gone)
		}
	}

	// In these, what stays cannot be told. None may be taken to lose nothing.
	s.run(t, "rsync -a --delete src/ dst")
	for _, line := range []string{
		"rsync -a --delete --exclude /old src/ dst",
		"rsync -a --delete --delete-excluded --exclude a src/ dst",
		"rsync -aR --delete src/ dst",
		"rsync -a --delete host:src/ dst",
		"rsync -a --delete src/ host:dst",
		"mkdir empty && rsync -a --delete empty/ dst",
		"rsync -a --delete $(cat from)/ dst",
		"rm -r src/*; rsync -a --delete src/ dst",
		"./build; rsync -a --delete src/ dst",
		"git clean -fd; rsync -a --delete src/ dst",
		"unlink src/same; rsync -a --delete src/ dst",
		"mv src/same .; rsync -a --delete src/ dst",
	} {
		for _, f := range losstest.Findings(losstest.Assess(t, s.Sandbox, line)) {
			if f.Rule.ID == "fs:rsync_delete" && (f.Radius != nil || f.Ledger.Stake() > loss.Work) {
				t.Errorf("%s: got %+v at stake %d", line, f.Radius, f.Ledger.Stake())
			}
		}
	}
}
