package database

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/lang/shell"
)

// captured returns the first group of a pattern's first match, or "".
func captured(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// prisma reads the URL in the configuration file of Prisma 7, or else in the schema.
func (c client) prisma() configured {
	if !c.hasOnly("-f", "--force", "--force-reset", "--skip-seed", "--skip-generate", "--accept-data-loss") {
		return configured{}
	}
	const setting = `(?m)^[^/\n]*\burl\s*[=:]\s*`
	file, envFiles := "prisma/schema.prisma", []string{".env", "prisma/.env"}
	if config := c.text("prisma.config.ts"); config != "" { // With that file, Prisma loads no variables by itself.
		if envFiles = nil; strings.Contains(config, "dotenv/config") {
			envFiles = []string{".env"}
		}
		if captured(setting+`(.)`, config) != "" {
			file = "prisma.config.ts"
		}
	}
	text, dir := c.text(file), path.Dir(c.Dir+"/"+file)
	if variable := captured(setting+`(?:env\(["']|process\.env\W+)(\w+)`, text); variable != "" {
		address, source := c.variable(variable, envFiles...)
		return fromURL(address, source, dir)
	}
	return fromURL(captured(setting+`["']([^"'\n]+)`, text), file, dir)
}

// railsDatabase is one environment of database.yml.
type railsDatabase struct{ Adapter, Host, Port, Username, Password, Database, URL, Socket string }

// rails reads DATABASE_URL, or else database.yml. In development Rails also drops
// the test database, which is not counted.
func (c client) rails() configured {
	const file = "config/database.yml"
	words := shell.Texts(c.Args())
	// A task for one of several databases has its name at the end.
	isOther := func(word string) bool {
		return strings.Contains(word, "=") || strings.HasPrefix(word, "db:") && slices.Contains([]string{"db:drop", "db:reset", "db:purge"}, word[:strings.LastIndex(word, ":")])
	}
	if !c.hasOnly("--trace") || slices.ContainsFunc(words, isOther) {
		return configured{}
	}
	environment, _ := c.variable("RAILS_ENV")
	rack, _ := c.variable("RACK_ENV")
	environment = cmp.Or(environment, rack, "development")
	var envFiles []string
	if strings.Contains(c.text("Gemfile"), "dotenv") {
		envFiles = []string{".env." + environment + ".local", ".env.local", ".env." + environment, ".env"}
	}
	if address, source := c.variable("DATABASE_URL", envFiles...); address != "" {
		return fromURL(address, source, c.Dir)
	}
	var environments map[string]railsDatabase
	plain := regexp.MustCompile(`<%.*?%>`).ReplaceAllString(c.text(file), unknownMark)
	err := yaml.Unmarshal([]byte(plain), &environments)
	switch d := environments[environment]; {
	case err != nil || d.URL != "" || d.Socket != "":
		return configured{}
	case d.Adapter == "sqlite3":
		return fromFile(d.Database, file, c.Dir)
	default:
		return configured{connection{d.Host, d.Port, d.Username, d.Password, d.Database}, d.Adapter, file}
	}
}

// django reads a "default" database that is written out, or that is taken from DATABASE_URL.
func (c client) django() configured {
	project := path.Dir(c.Words[0].Text)
	module, _ := c.variable("DJANGO_SETTINGS_MODULE")
	module = cmp.Or(module, captured(`DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)`, c.text(project+"/manage.py")))
	file := path.Join(project, strings.ReplaceAll(module, ".", "/")+".py")
	text := regexp.MustCompile(`(?m)^\s*#.*$`).ReplaceAllString(c.text(file), "")
	_, rest, _ := strings.Cut(text, "\nDATABASES")
	if !c.hasOnly("--noinput", "--no-input") || strings.Contains(rest, "DATABASES") || strings.Contains(rest, "import *") {
		return configured{}
	}
	if captured(`^\s*=\s*\{\s*["']default["']:\s*(dj_database_url\.config|env\.db)\(`, rest) != "" {
		address, source := c.variable("DATABASE_URL")
		return fromURL(address, source, "")
	}
	block := captured(`^\s*=\s*\{\s*["']default["']:\s*\{([^{}]*)`, rest)
	value := func(key string) string {
		start := `["']` + key + `["']:\s*`
		if literal := regexp.MustCompile(start + `["']([^"'\n]*)["']\s*(,|$)`).FindStringSubmatch(block); literal != nil {
			return literal[1]
		} else if captured(start+`(.)`, block) == "" {
			return ""
		}
		return cmp.Or(captured(start+`(\d+)`, block), unknownMark)
	}
	if name := captured(`["']NAME["']:\s*BASE_DIR\s*/\s*["']([^"'\n]+)["']\s*(?:,|$)`, block); name != "" {
		return fromFile(name, file, c.Path(shell.Literal(project)))
	}
	adapter := path.Ext(value("ENGINE"))
	if adapter == ".sqlite3" {
		return fromFile(value("NAME"), file, c.Dir)
	}
	return configured{connection{value("HOST"), value("PORT"), value("USER"), value("PASSWORD"), value("NAME")}, strings.TrimPrefix(adapter, "."), file}
}
