package argv

import (
	"strings"
	"testing"

	"shellfirm/internal/lang/shell"
)

func inApp(line string) *shell.Command { return &shell.Command{Words: words(line), Dir: "/app"} }

func summary(cmd *shell.Command) string {
	var text strings.Builder
	for name, value := range cmd.Env.All() {
		text.WriteString(name + "=" + value.Text + " ")
	}
	return text.String() + cmd.String() + " @" + cmd.Dir + cmd.Elsewhere
}

func TestPeel(t *testing.T) {
	for line, want := range map[string]string{
		"sudo -u root -E nice -n5 timeout -k 1 5 tool -x": "tool -x @/app",
		"env -C sub A=1 tool B=2":                         "A=1 tool B=2 @/app/sub",
		"sudo -i tool":                                    "tool @",
		"npx -y @scope/tool@2 reset":                      "@scope/tool reset @/app",
		"pnpm --filter web exec tool":                     "tool @/app",
		"python3.12 -u -m tool a":                         "tool a @/app",
		"php artisan db:wipe":                             "artisan db:wipe @/app",
		"git -C a -C b --no-pager clean -f":               "git clean -f @/app/a/b",
		"git --work-tree=/w -c a=b reset":                 "GIT_CONFIG_PARAMETERS=a=b GIT_WORK_TREE=/w git reset @/app",
		"command -v tool":                                 "command -v tool @/app",
		"python -c code":                                  "python -c code @/app",
		"npm install tool":                                "npm install tool @/app",
		"timeout 5":                                       "timeout 5 @/app",
	} {
		if got := summary(Peel(inApp(line))); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestCarried(t *testing.T) {
	for line, want := range map[string]string{
		"ssh -p 22 host -t tool a":                 "script tool a @ssh",
		"bash -eo pipefail -c tool":                "script tool @/app",
		"su - app -c tool":                         "script tool @",
		"docker run --rm -v a:b --cpus 2 img tool": "tool @docker",
		"kubectl -n x exec -it pod -- tool -a":     "tool -a @kubectl",
		"xargs -n 1 -I % tool %.bak":               "tool %.bak @/app",
		"find . -exec tool {} ; -exec other {} +":  "tool {} @/app; other {} @/app",
		"bash script.sh":                           "",
		"docker ps exec":                           "",
	} {
		var got []string
		for _, payload := range Carried(inApp(line)) {
			if payload.Command != nil {
				got = append(got, summary(payload.Command))
			} else {
				got = append(got, "script "+payload.Script.Text.Text+summary(payload.Script.Shell))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %s", line, got, want)
		}
	}
}
