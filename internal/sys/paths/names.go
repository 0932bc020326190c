package paths

import (
	"path"
	"slices"
	"strings"
)

// fileName is a path in lower case, taken apart.
type fileName struct{ dir, name, ext string }

func nameOf(file string) fileName {
	dir, name := path.Split(strings.ToLower(file))
	return fileName{dir, name, path.Ext(name)}
}

// PreciousOrDump asks both questions of a file, in about the time of one. A walk asks it of every file.
func PreciousOrDump(file string) bool {
	n := nameOf(file)
	return n.isPrecious() || n.isDump()
}

// Precious reports whether a path names something that usually has no other
// copy: secrets, keys, database files, infrastructure state, a repository.
// It goes by the name alone.
func Precious(file string) bool { return nameOf(strings.TrimRight(file, "/")).isPrecious() }

func (n fileName) isPrecious() bool {
	dir, name := n.dir, n.name
	switch n.ext {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return false
	case ".env", ".pem", ".key", ".p8", ".pk8", ".p12", ".pkcs12", ".pfx", ".bks", ".jks", ".keystore", ".kdbx", ".ppk",
		".db-wal", ".sqlite-wal", ".sqlite3-wal", ".db", ".sqlite", ".sqlite3", ".duckdb", ".rdb", ".aof", ".mdb", ".accdb", ".ibd", ".mdf",
		".tfstate":
		public := strings.HasSuffix(dir, "/ssl/certs/") || slices.Contains([]string{"cacert.pem", "ca-bundle.pem", "roots.pem"}, name)
		return !public && name != "thumbs.db"
	}
	switch name {
	case ".git", ".ssh", ".gnupg", ".netrc", ".pgpass", "wallet.dat", "authorized_keys", "kubeconfig",
		"credentials.json", "secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", ".dev.vars", ".git-credentials", ".pypirc",
		"terraform.tfvars", "service-account.json", "serviceaccountkey.json", "key.properties", "keystore.properties":
		return true
	}
	if kind, isKey := strings.CutPrefix(name, "id_"); isKey {
		return slices.ContainsFunc([]string{"rsa", "dsa", "ecdsa", "ed25519"}, func(key string) bool { return strings.HasPrefix(kind, key) })
	}
	if variant := strings.HasPrefix(name, ".env."); variant || dir == "" {
		return variant
	}
	switch path.Base(dir) + "/" + name {
	case ".aws/credentials", ".kube/config", ".ssh/config", ".git/head", ".git/index", ".git/config", ".git/packed-refs":
		return true
	}
	return false
}

// Vital reports whether a machine stops booting or letting people in without the file.
func Vital(file string) bool {
	const vital = " / /bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /usr /var /usr/bin /usr/lib /usr/sbin /var/lib" +
		" /System /Library /Users /Applications /private /bin/sh /bin/bash /usr/bin/sudo" +
		" /etc/passwd /etc/master.passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /etc/crypttab /etc/ssh "
	file = WithoutPrivate(file)
	name := path.Base(file)
	return !strings.Contains(file, " ") && strings.Contains(vital, " "+file+" ") || path.Dir(file) == "/home" || path.Dir(file) == "/Users" ||
		strings.HasPrefix(file, "/boot/") && (strings.HasPrefix(name, "vmlinu") || strings.HasPrefix(name, "initr") || name == "grub.cfg") ||
		(strings.HasPrefix(file, "/lib") || strings.HasPrefix(file, "/usr/lib")) &&
			(strings.HasPrefix(name, "libc.so") || strings.HasPrefix(name, "ld-linux") || strings.HasSuffix(name, "-linux-gnu"))
}

// Dump reports whether a path names a database dump or a backup.
func Dump(file string) bool { return nameOf(file).isDump() }

func (n fileName) isDump() bool {
	dir, name, stem, ext := n.dir, n.name, n.name, n.ext
	for ext == ".gpg" || ext == ".gz" || ext == ".bz2" || ext == ".xz" || ext == ".zst" {
		stem = strings.TrimSuffix(stem, ext)
		ext = path.Ext(stem)
	}
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(name, word) || path.Base(dir) == word || path.Base(dir) == word+"s"
		})
	}
	switch ext {
	case ".dump", ".pgdump", ".bacpac":
		return true
	case ".sql":
		return stem != name || says("dump", "backup", "snapshot")
	case ".tar", ".tgz", ".zip", ".7z", ".archive", ".bson", ".dmp":
		return says("dump", "backup")
	case ".bak", ".backup", ".old", ".orig":
		return Precious(dir+strings.TrimSuffix(stem, ext)) || ext == ".backup" || ext == ".bak" && says("backup")
	}
	return stem != name && Precious(dir+stem)
}

// StartUp reports whether a path names a file that a shell or a login reads as it starts.
func StartUp(file string) bool {
	const names = " .bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .kshrc .cshrc .tcshrc " +
		".inputrc .xprofile .xinitrc .gitconfig fish/config.fish etc/profile etc/environment etc/bash.bashrc etc/hosts "
	dir, name := path.Split(file)
	return !strings.Contains(name, " ") && (strings.Contains(names, " "+name+" ") || strings.Contains(names, " "+path.Base(dir)+"/"+name+" "))
}

// Generated reports whether a file's name shows that a compiler or a bundler made it.
func Generated(name string) bool {
	const endings = " .o .a .lib .so .dylib .dll .exe .d .pch .class .pyc .pyo .rlib .rmeta .beam .wasm .map .tsbuildinfo .whl "
	ext := path.Ext(name)
	return ext != "" && strings.Contains(endings, " "+ext+" ") || strings.HasSuffix(name, ".min.js") || strings.HasSuffix(name, ".min.css")
}

// ByProduct reports whether a path within a project names what running it leaves behind: objects, logs, coverage, caches.
func ByProduct(file string) bool {
	const (
		names = " .log .tmp .swp .swo .pid .cache .gcda .gcno .gcov .prof .cover .coverage .test .out .aux .toc .DS_Store .eslintcache .stylelintcache coverage.xml lcov.info junit.xml" +
			" package-lock.json yarn.lock pnpm-lock.yaml Cargo.lock composer.lock Gemfile.lock poetry.lock uv.lock "
		folders = " coverage htmlcov .nyc_output .cache cache logs log tmp temp .tmp test-results playwright-report obj .hypothesis .vite .sass-cache "
	)
	dir, name := path.Split(file)
	isListed := func(list, word string) bool {
		return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
	}
	return Generated(name) || isListed(names, name) || isListed(names, path.Ext(name)) ||
		slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool { return isListed(folders, folder) || strings.HasSuffix(folder, ".egg-info") })
}
