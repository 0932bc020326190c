variable "workers" { default = 3 }
variable "image" { default = "a" }

resource "terraform_data" "network" { input = "hunter2" }
resource "terraform_data" "database" { input = terraform_data.network.id }
resource "terraform_data" "worker" {
  count            = var.workers
  input            = terraform_data.database.id
  triggers_replace = count.index == 0 ? var.image : ""
}
resource "terraform_data" "site" { for_each = toset(["a.b", "c]"]) }
