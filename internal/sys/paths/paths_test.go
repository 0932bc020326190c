package paths_test

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/paths"
)

func TestPrecious(t *testing.T) {
	for file := range strings.FieldsSeq(".env a/.env.local A/APP.DB app.db-wal .git/ a/.git/HEAD id_ed25519_work ~/.aws/credentials a.tfstate") {
		if !paths.Precious(file) {
			t.Errorf("%s is not precious", file)
		}
	}
	for file := range strings.FieldsSeq(".env.example id_rsa.pub id_map Thumbs.db /etc/ssl/certs/a.pem cacert.pem .git/index.lock config credentials") {
		if paths.Precious(file) {
			t.Errorf("%s is precious", file)
		}
	}
}

func TestResolver(t *testing.T) {
	box := sandbox.New(t)
	box.Files("real/deep/file")
	box.Link("link", "real/deep")
	box.Link("chain", "link/file")
	box.Link("loop", "loop/loop")
	box.Link("dangling", "absent")
	for _, c := range []struct {
		path, located, followed string
		fails                   bool
	}{
		{"link", "link", "real/deep", false},
		{"link/", "real/deep", "real/deep", false},
		{"link/..", "real", "real", false},
		{"link/../deep/./file", "real/deep/file", "real/deep/file", false},
		{"chain", "chain", "real/deep/file", false},
		{"dangling", "dangling", "absent", false},
		{"link/absent/a", "real/deep/absent/a", "real/deep/absent/a", true},
		{"chain/a", "real/deep/file/a", "real/deep/file/a", true},
	} {
		var r paths.Resolver
		located, followed := r.Locate(box.Host.Dir+"/"+c.path), r.Follow(box.Host.Dir+"/"+c.path)
		if located.Path != box.Path(c.located) || followed.Path != box.Path(c.followed) || (followed.Err != nil) != c.fails {
			t.Errorf("%s: located %+v, followed %+v", c.path, located, followed)
		}
	}
	if at := new(paths.Resolver).Follow(box.Path("loop")); !errors.Is(at.Err, syscall.ELOOP) {
		t.Errorf("a loop leads to %+v", at)
	}
}
