package rule

import (
	"os"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}
