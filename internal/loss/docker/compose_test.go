package docker_test

import (
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/loss/server/servertest"
)

func TestComposeDown(t *testing.T) {
	const (
		db   = "services:\n  db: {volumes: ['data:/data']}\n"
		file = db + "volumes:\n  data:\n"
		app  = "Deletes 1 volume: app_data"
		shop = "Deletes 1 volume: shop_data"
		none = "Deletes 0 volumes"
		down = "docker compose down -v"
	)
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	type files = map[string]string
	for _, c := range []struct {
		name       string
		files      files
		line, want string
	}{
		{"named after its folder", files{"compose.yaml": file}, down, app},
		{"found above", files{"docker-compose.yml": file, "src/a": ""}, "cd src; docker-compose down -v", app},
		{"named after the file's folder", files{"Shop/a.yml": file}, "docker compose -f Shop/a.yml down -v", shop},
		{"named by a flag", files{"a.yml": "name: app\n" + file}, "docker compose -f a.yml -p shop down -v", shop},
		{"named in the file", files{"compose.yaml": "name: ${NAME:-shop}\n" + file}, down, shop},
		{"named on the line", files{"compose.yaml": file, ".env": "COMPOSE_PROJECT_NAME=app"}, "COMPOSE_PROJECT_NAME=shop " + down, shop},
		{"named in .env", files{"compose.yaml": file, ".env": "# Ours\n\nexport COMPOSE_PROJECT_NAME = 'shop' # why"}, down, shop},
		{"named in an env file", files{"compose.yaml": file, "prod": "COMPOSE_PROJECT_NAME=shop"}, "docker compose --env-file prod down -v", shop},
		{"saved on Windows", files{"compose.yaml": windows(file), ".env": windows("COMPOSE_PROJECT_NAME=shop\n")}, down, shop},
		{"file chosen in .env", files{"shop/a.yml": file, ".env": "COMPOSE_FILE=shop/a.yml"}, down, shop},
		{"renamed by an override", files{"compose.yaml": file, "compose.override.yaml": "volumes: {data: {name: shop_data}}"}, down, shop},
		{"external", files{"compose.yaml": db + "volumes: {data: {external: true}}"}, down, none},
		{"mounted by no service", files{"compose.yaml": "services: {db: {}}\nvolumes: {data: }"}, down, none},
		{"held by an orphan", files{"compose.yaml": strings.Replace(file, "db", "web", 1)}, down, none + "\nKept while a container uses them: app_data"},
		{"orphans removed", files{"compose.yaml": strings.Replace(file, "db", "web", 1)}, down + " --remove-orphans", app},
		{"profile off", files{"compose.yaml": strings.Replace(file, "{", "{profiles: [debug], ", 1)}, down, none},
		{"profile on", files{"compose.yaml": strings.Replace(file, "{", "{profiles: [debug], ", 1)}, "COMPOSE_PROFILES=debug " + down, app},
		{"orphans removed by a variable", files{"compose.yaml": strings.Replace(file, "db", "web", 1)}, "COMPOSE_REMOVE_ORPHANS=1 " + down, app},
		{"mount replaced by an override", files{"compose.yaml": file, "compose.override.yml": "services: {db: {volumes: ['./here:/data/']}}"}, down, none},
		{"mount added by an override", files{"compose.yaml": file, "compose.override.yml": "services: {db: {volumes: ['./here:/src']}}"}, down, app},
		{"second document", files{"compose.yaml": file + "---\nname: shop\n"}, down, shop},
		{"a tag in a comment", files{"compose.yaml": "# Do not use !reset here.\n" + file}, down, app},

		{"no file", nil, "docker compose -f absent.yml down -v", ""},
		{"broken file", files{"compose.yaml": "services: ["}, down, ""},
		{"empty file", files{"compose.yaml": ""}, down, ""},
		{"includes", files{"compose.yaml": "include: [more.yaml]\n" + file}, down, ""},
		{"resets", files{"compose.yaml": file, "compose.override.yml": "volumes: !reset {}"}, down, ""},
		{"a key many times", files{"compose.yaml": file + strings.Repeat("a:\n", 20_000)}, down, ""},
		{"an alias that holds itself", files{"compose.yaml": "services: &a {<<: *a}"}, down, ""},
		{"too large", files{"compose.yaml": file + strings.Repeat("#", 1<<20)}, down, ""},
		{"extends", files{"compose.yaml": "services: {db: {extends: base}}"}, down, ""},
		{"one service", files{"compose.yaml": file}, down + " db", ""},
		{"unknown name", files{"compose.yaml": file}, `docker compose -p "$NAME" down -v`, ""},
		{"computed name", files{"compose.yaml": file, ".env": "COMPOSE_PROJECT_NAME=${USER}"}, down, ""},
		{"another daemon in .env", files{"compose.yaml": file, ".env": "DOCKER_HOST=unix:///absent.sock"}, down, ""},
		{"the same for a named project", files{".env": "DOCKER_HOST=unix:///absent.sock"}, "docker compose -p app down -v", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			box := daemon(t, "docker", "1.41")
			for name, content := range c.files {
				box.Write(name, content)
			}
			servertest.Expect(t, box, c.line, c.want)
		})
	}
}

func TestComposeLeavesAPipeUnread(t *testing.T) {
	box := daemon(t, "docker", "1.41")
	box.Write("compose.yaml", "services: {db: {}}")
	if err := syscall.Mkfifo(box.Path(".env"), 0o600); err != nil {
		t.Fatal(err)
	}
	servertest.Expect(t, box, "docker compose down -v", "")
	// Opening a pipe this way fails only if nothing is waiting to read it.
	if fd, err := syscall.Open(box.Path(".env"), syscall.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = syscall.Close(fd)
		t.Error("the pipe was opened")
	}
}
