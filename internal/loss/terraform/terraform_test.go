package terraform_test

import (
	"os"
	"testing"

	"shellfirm/internal/loss/server/servertest"
	"shellfirm/internal/sandbox"
)

// stack returns a folder with the state and plans that OpenTofu 1.11 made of testdata/main.tf.
func stack(t *testing.T) (box *sandbox.Sandbox, state string) {
	t.Helper()
	box = sandbox.New(t)
	for name, source := range map[string]string{"shrink.tfplan": "shrink.tfplan", "grow.tfplan": "grow.tfplan", "terraform.tfstate": "state.json"} {
		content, err := os.ReadFile("testdata/" + source)
		if err != nil {
			t.Fatal(err)
		}
		if box.Write(name, string(content)); source == "state.json" {
			state = string(content)
		}
	}
	return box, state
}

const whole = "Destroys 7 resources, as of the last apply\nBy type: 7 terraform_data"

func TestCounts(t *testing.T) {
	box, _ := stack(t)
	servertest.StandIn(box, "tofu", "")
	for line, want := range map[string]string{
		"tofu destroy": whole,
		"tofu validate && tofu apply -destroy -var a=b":                        whole,
		"cd .. && terraform -chdir=app destroy -auto-approve":                  whole,
		"tofu destroy -target terraform_data.database":                         "Destroys 4 resources, as of the last apply\nBy type: 4 terraform_data",
		"TF_CLI_ARGS_destroy=-target=terraform_data.worker[1] tofu destroy":    "Destroys 1 resource, as of the last apply\nBy type: 1 terraform_data",
		"tofu destroy -target terraform_data.work":                             "Destroys 0 resources, as of the last apply",
		"tofu apply shrink.tfplan":                                             "Destroys 2 resources (1 to be replaced)\nBy type: 2 terraform_data",
		"tofu apply -auto-approve grow.tfplan":                                 "Destroys 0 resources",
		"tofu apply -auto-approve":                                             "",
		"tofu apply -auto-approve terraform.tfstate":                           "",
		"tofu destroy -exclude terraform_data.site":                            "",
		"tofu workspace select prod && tofu destroy":                           "",
		"tofu plan -out shrink.tfplan; tofu apply -auto-approve shrink.tfplan": "",
		"TF_WORKSPACE=absent tofu destroy":                                     "",
		"TF_WORKSPACE=$(cat name) tofu destroy":                                "",
		"ssh host tofu destroy":                                                "",
		"terragrunt destroy":                                                   "",
	} {
		servertest.Expect(t, box, line, want)
	}
	if calls := servertest.Calls(t, box); len(calls) > 0 {
		t.Errorf("the program was run: %q", calls)
	}
}

func TestWhereTheStateIs(t *testing.T) {
	box, state := stack(t)
	box.Write("terraform.tfstate.d/prod/terraform.tfstate", `{"version": 4, "resources": [
		{"mode": "managed", "type": "aws_route_table", "name": "a", "instances": [{"index_key": 0}, {"index_key": 1}]},
		{"mode": "data", "type": "aws_s3_bucket", "name": "read", "instances": [{}]},
		{"mode": "managed", "module": "module.db", "type": "aws_db_instance", "name": "main", "instances": [{"attributes": {"password": "x"}}]}]}`)
	box.Write(".terraform/environment", "prod")
	servertest.Expect(t, box, "tofu destroy",
		"Destroys 3 resources in workspace 'prod', as of the last apply\nHolds data: module.db.aws_db_instance.main\nBy type: 1 aws_db_instance, 2 aws_route_table")
	servertest.Expect(t, box, "TF_WORKSPACE=default tofu destroy", whole)

	box.Setenv("TF_DATA_DIR", "data")
	box.Write("moved.json", state)
	box.Write("terraform.tfstate", `{"encrypted_data": "AAAA", "encryption_version": "v0"}`)
	servertest.Expect(t, box, "tofu destroy", "")
	box.Write("data/terraform.tfstate", `{"backend": {"type": "local", "config": {"path": "moved.json", "workspace_dir": null}}}`)
	servertest.Expect(t, box, "tofu destroy", whole)
	box.Write("data/terraform.tfstate", `{"backend": {"type": "consul", "config": {"path": "moved.json"}}}`)
	servertest.Expect(t, box, "tofu destroy", "")
}
