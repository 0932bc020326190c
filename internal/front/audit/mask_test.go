package audit

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	m.Run()
}

func TestMask(t *testing.T) {
	cases, err := os.ReadFile("testdata/masked.txt")
	if err != nil {
		t.Fatal(err)
	}
	secret := regexp.MustCompile(`⟦(.*?)⟧`)
	for line := range strings.SplitSeq(string(cases), "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		line = strings.ReplaceAll(line, "↵", "\n")
		typed, want := secret.ReplaceAllString(line, "$1"), secret.ReplaceAllString(line, masked)
		if got := mask(typed); got != want {
			t.Errorf("mask(%s)\n got %s\nwant %s", typed, got, want)
		}
		if again := mask(want); again != want {
			t.Errorf("masking twice changed %s\n to %s", want, again)
		}
	}
}

// The keys are put together here, so that no scanner takes them for real ones.
func TestMaskKnowsKeysByShape(t *testing.T) {
	body := strings.Repeat("A1", 20)
	keys := []string{"AKIA" + body[:16], "eyJ" + body + "." + body + "." + body}
	for _, prefix := range []string{"ghp_", "github_pat_", "glpat-", "xoxb-", "sk-ant-", "sk_live_", "AIza", "npm_", "hvs."} {
		keys = append(keys, prefix+body)
	}
	for _, key := range keys {
		if got := mask(key + " a '" + key + "' " + key); got != "*** a '***' ***" {
			t.Errorf("%s is masked as %s", key, got)
		}
	}
	const pem = "echo '-----BEGIN EC PRIVATE KEY-----%s-----END EC PRIVATE KEY-----' > key.pem"
	if got := mask(fmt.Sprintf(pem, "\n"+body+"\n+/==\n")); got != fmt.Sprintf(pem, masked) {
		t.Errorf("a private key is masked as %s", got)
	}
}

var fragments = []string{
	"mysql ", "curl ", "sshpass ", "set ", "-e ", "-p", "-u", "-su", "--user", "--password", "TOKEN", "password ", "Authorization:",
	"identified by ", "://", "echo ", "=", ":", "@", " ", "'", `"`, `\`, "\n", "|", "&", "$(", "a", "é",
}

func TestMaskOnlyEverReplaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 40).Draw(t, "fragments"), "")
		kept := strings.ReplaceAll(regexp.QuoteMeta(mask(text)), regexp.QuoteMeta(masked), ".+")
		if !regexp.MustCompile("(?s)^" + kept + "$").MatchString(text) {
			t.Fatalf("mask(%q) = %q", text, mask(text))
		}
	})
}

func FuzzMask(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(func(t *testing.T, text string) {
		if got := mask(text); got != text && !strings.Contains(got, masked) {
			t.Fatalf("mask(%q) = %q", text, got)
		}
	})
}

// BenchmarkMask shows that the speed in MB/s does not fall as the text grows.
func BenchmarkMask(b *testing.B) {
	for _, unit := range []string{"rm -rf a ", "TOKEN=", "mysql -p'", `-e "TOKEN=$(`, "curl -u", "a://b:", "echo a |", "password '", "redis-cli auth a b "} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(unit, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					mask(text)
				}
			})
		}
	}
}
