package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

var (
	//go:embed starter/settings.yaml
	starterSettings string
	//go:embed starter/policy.yaml
	starterPolicy string
)

// CreatePolicy writes a starter team policy. It fails with [fs.ErrExist] if there is one.
func CreatePolicy(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(starterPolicy)
	return errors.Join(err, file.Close())
}

// rewrite replaces the settings in one step, so that a hook in another shell
// sees the old file or the new one. Its errors are of type [*Problem].
func rewrite(path string, change func(old []byte) ([]byte, error)) error {
	err := replaceFile(path, change)
	if err == nil {
		return nil
	}
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		problem = &Problem{Message: withoutPath(err).Error()}
	}
	problem.Path, problem.Fix = path, "the file is unchanged"
	return problem
}

func replaceFile(path string, change func(old []byte) ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// The lock is on the folder, because the file itself is replaced.
	lock, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer lock.Close()
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX) // Some network file systems have no locks.

	old, err := host.ReadSmall(path, maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := change(old)
	if err != nil || string(text) == string(old) {
		return err
	}
	return userfile.Replace(path, text, 0o644)
}
