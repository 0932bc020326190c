package database_test

import (
	"strings"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/loss/server/servertest"
)

func TestTheDatabaseOfAFramework(t *testing.T) {
	box := clients(t)
	box.Write("prisma/schema.prisma", "datasource db {\n  // url = env(\"OLD\")\n  url = env(\"APP_DB\")\n}\n")
	box.Write(".env", "\uFEFFAPP_DB=\"postgresql://app:hunter2@prod.example:5432/shop?schema=public\"\r\n")
	box.Write("seven/prisma.config.ts", "export default defineConfig({ datasource: { url: process.env[\"APP_DB\"] } })")
	box.Write("seven/.env", "APP_DB=mysql://unloaded.example/shop")
	box.Write("config/database.yml", `default: &default
  adapter: postgresql
  pool: <%= ENV.fetch("RAILS_MAX_THREADS") { 5 } %>
development: {adapter: sqlite3, database: storage/dev.sqlite3}
staging:
  <<: *default
  database: <%= ENV["NAME"] %>
production:
  <<: *default
  host: pg.example
  port: 5433
  database: blog
  password: <%= ENV["SECRET"] %>
`)
	box.Write("manage.py", `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site.settings")`)
	box.Write("site/settings.py", "X = 1\nDATABASES = {\n    'default': {\n        'ENGINE': 'django.db.backends.sqlite3',\n        'NAME': BASE_DIR / 'db.sqlite3',\n    }\n}\n")
	box.Write("site/live.py", "\nDATABASES = {\"default\": {\"ENGINE\": \"django.db.backends.mysql\", \"NAME\": \"wiki\", \"HOST\": \"my.example\"}}\n")
	box.Write("site/code.py", "\nDATABASES = {\"default\": {\"ENGINE\": \"django.db.backends.mysql\", \"NAME\": \"wiki\", \"HOST\": find()}}\n")
	for line, want := range map[string]string{
		"npx prisma migrate reset --force":                            "database shop on prod.example, going by .env",
		"APP_DB=file:./dev.db npx prisma db push --force-reset":       "database prisma/dev.db, going by APP_DB",
		"APP_DB=$(cat url) npx prisma migrate reset":                  "",
		"npx prisma migrate reset --schema other.prisma":              "",
		"cd seven && npx prisma migrate reset":                        "",
		"cd seven && APP_DB=mysql://a.example/b prisma migrate reset": "database b on a.example, going by APP_DB",
		"DATABASE_URL= bin/rails db:reset":                            "database storage/dev.sqlite3, going by config/database.yml",
		"DATABASE_URL= RAILS_ENV=production bundle exec rake db:drop": "database blog on pg.example, going by config/database.yml",
		"DATABASE_URL= RAILS_ENV=staging rails db:drop":               "",
		"rails db:drop":                                           "database shop on db.internal, going by DATABASE_URL",
		"rails db:drop:cache":                                     "",
		"rails db:drop RAILS_ENV=test":                            "",
		"python manage.py flush --noinput":                        "database db.sqlite3, going by site/settings.py",
		"DJANGO_SETTINGS_MODULE=site.live python manage.py flush": "database wiki on my.example, going by site/live.py",
		"DJANGO_SETTINGS_MODULE=site.code python manage.py flush": "",
		"python manage.py flush --database other":                 "",
	} {
		got := report.Detailed(losstest.Assess(t, box, line)).MatchedRules[0]
		if strings.TrimPrefix(got.Detail, "Resets ") != want || got.Impact != nil {
			t.Errorf("%s: got %q", line, got.Detail)
		}
	}
	if calls := strings.Join(servertest.Calls(t, box), "\n"); strings.Contains(calls, ".example") || !strings.Contains(calls, "db.internal") {
		t.Errorf("the clients were run with %q", calls)
	}
}
