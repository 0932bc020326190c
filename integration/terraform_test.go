//go:build integration

package integration

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestDestroyingAStack(t *testing.T) {
	module, err := os.ReadFile("../internal/loss/terraform/testdata/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	s := &site{Sandbox: sandbox.New(t)}
	s.Write("infra/part/main.tf", string(module))
	s.Write("infra/main.tf", string(module)+"module \"part\" {\n  source = \"./part\"\n  count = 2\n}\n")
	s.run(t, "cd infra; tofu init; tofu workspace new prod")
	// A replaced object gets a new id.
	ids := func() []string {
		return s.run(t, `grep -oE '"id": ?"[^"]*"' infra/terraform.tfstate.d/prod/terraform.tfstate || true`)
	}
	for _, c := range []struct{ prepare, line string }{
		{"", "tofu -chdir=infra destroy -auto-approve"},
		{"", "cd infra && tofu destroy -auto-approve -target=terraform_data.network -target 'terraform_data.site[\"c]\"]'"},
		{"", "cd infra && tofu destroy -auto-approve -target='module.part[1]' -target 'terraform_data.worker[2]'"},
		{"tofu plan -var workers=1 -var image=b -out p", "tofu -chdir=infra apply p"},
		{"tofu plan -destroy -out p", "cd infra && tofu apply p"},
	} {
		s.run(t, "cd infra; tofu apply -auto-approve; "+c.prepare)
		before, predicted := ids(), s.predict(t, c.line)
		s.carryOut(t, c.line)
		if gone := missing(before, ids()); predicted.Impact.Count != len(gone) || len(gone) == 0 {
			t.Errorf("%s: predicted %q, and %d went", c.line, predicted.Detail, len(gone))
		}
		if shown, _ := json.Marshal(predicted); strings.Contains(string(shown), "hunter2") {
			t.Errorf("an attribute is shown: %s", shown)
		}
	}
}
