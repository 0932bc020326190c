package programs

import (
	"path"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
)

// outputs lists the tools that put secrets, keys, state or a dump in a file, in place of what it
// held. The first form that fits counts. Tools that merge, as "kubectl config" does, or that
// refuse a file that exists, as age-keygen does, are not here.
var outputs = []form{
	{names: "vercel vc", command: "env pull", operand: 1, fallback: ".env.local", chdir: "--cwd",
		valued: "--environment --git-branch --id -t --token -S --scope -T --team -A --local-config -Q --global-config"},
	{names: "eas eas-cli", command: "env:pull", path: "--path", fallback: ".env.local"},
	{names: "dotenv-vault", command: "pull development", valued: "-m --dotenvMe", operand: 1, fallback: ".env"},
	{names: "dotenv-vault", command: "pull *", valued: "-m --dotenvMe", operand: 1, fallback: ".env.*"},
	{names: "dotenv-vault", command: "pull", valued: "-m --dotenvMe", fallback: ".env"},
	{names: "artisan", command: "env:decrypt", when: "--force", unless: "--env", path: "--filename", fallback: ".env", chdir: "--path"},
	{names: "doppler", command: "secrets download", unless: "--no-file", operand: 1,
		valued: "-p --project -c --config -t --token --format --passphrase --name-transformer --fallback --scope"},
	{names: "doppler", command: "secrets substitute", path: "--output"},
	{names: "infisical chamber", command: "export", path: "-o --output-file"},
	{names: "op", command: "inject|read|document", path: "-o --out-file"},
	{names: "bw", command: "get|export", path: "--output"},

	{names: "sops ansible-vault", path: "--output"},
	{names: "gpg gpg2", valued: "-r -u", unless: "-n --dry-run", path: "-o --output"},
	{names: "age rage", valued: "-r -R -i", path: "-o --output"},
	// With any of these flags, ssh-keygen reads the file or keeps the key in it.
	{names: "ssh-keygen", valued: "-t -b -C -N -P -a -m -O -E -w -Z", path: "-f", unless: "-A -B -c -D -e -F -H -i -K -k -L -l -M -p -Q -R -r -s -Y -y"},
	{names: "puttygen", path: "-o"},
	{names: "mkcert", singleDash: true, path: "-key-file"},

	{names: "aws", command: "s3api get-object", valued: "--bucket --key --version-id --range " + awsValued, operand: 1},
	{names: "aws", path: "--outfile"},
	{names: "az", command: "storage blob download", unless: "--no-overwrite", path: "-f --file"},
	{names: "gcloud", command: "secrets versions access", path: "--out-file"},
	{names: "gcloud", command: "kms decrypt", path: "--plaintext-file"},
	{names: "gcloud", command: "iam service-accounts keys create", valued: "--iam-account --key-file-type " + gcloudValued, operand: 1},
	{names: "k3d", command: "kubeconfig merge|write", when: "--overwrite", path: "-o --output"},
	// "state mv -state-out" adds to the file.
	{names: "terraform tofu", command: "apply|destroy|refresh|import", singleDash: true, path: "-state-out", chdir: "-chdir"},
	{names: "terraform tofu", command: "plan", singleDash: true, path: "-out", chdir: "-chdir"},

	{names: "pg_dump pg_dumpall", valued: "-d -h -p -U -F -n -N -t -T -Z -j -E", path: "-f --file"},
	{names: "mysqldump mariadb-dump", path: "--result-file"},
	{names: "redis-cli valkey-cli", path: "--rdb"},
}

const (
	awsValued    = "--profile --region --endpoint-url --output --query"
	gcloudValued = "--project --account --configuration --format --verbosity --impersonate-service-account"
)

func (c call) writesOutput(name string, words []shell.Word) {
	if _, _, ok := keyGenerate.read(name, words); ok {
		c.replacesAppKey()
	}
	for i := range outputs {
		if args, verb, ok := outputs[i].read(name, words); ok {
			if file := outputs[i].target(args, verb); !isEncryptedCopy(file.Text) {
				c.add(effect.Replace, inPlace, file)
			}
			return
		}
	}
}

// isEncryptedCopy reports whether a name is like .env.enc, which is made anew after each change to .env.
func isEncryptedCopy(file string) bool {
	return strings.HasPrefix(path.Base(file), ".env.") && hasField(".enc .encrypted .gpg .asc .age .sops", path.Ext(file))
}

var keyGenerate = form{names: "artisan", command: "key:generate", unless: "--show --env"}

// replacesAppKey records the loss of a Laravel project's key, without which its encrypted
// data cannot be read. A new project's .env has none yet.
func (c call) replacesAppKey() {
	file := shell.Literal(".env")
	for setting := range strings.FieldsSeq(strings.TrimPrefix(c.disk.Text(c.Command.Path(file)), "\ufeff")) {
		if key, found := strings.CutPrefix(setting, "APP_KEY="); found && strings.Trim(key, `"'`) != "" {
			c.add(effect.Replace, inPlace, file)
			return
		}
	}
}
