package programs

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
)

// clearer is a form of a tool that empties the folder that it is given.
type clearer struct {
	form
	output output
	// spares holds patterns for the entries that stay.
	spares string
	// onlyOutput is set when it empties only a folder with one of its markers, and onlyInside only one below the working folder.
	onlyOutput, onlyInside bool
}

// output is how a tool's earlier output is known: by the folder's name, or by a pattern for an entry in it.
type output struct{ names, markers string }

var (
	virtualEnv = output{".venv venv", "pyvenv.cfg"}
	condaEnv   = output{"", "conda-meta"}
	site       = output{"dist build out site _site _book storybook-static", "index.html 404.html sitemap.xml"}
	bundle     = output{"dist build out", "index.html 3rdpartylicenses.txt .vite *.js.map *bundle.js *.min.js *.LICENSE.txt index.d.*ts index.[cm]js"}
)

const (
	uvValued         = "-p --python --prompt --project --index --index-url -i --default-index --link-mode --cache-dir --config-file --color"
	virtualenvValued = "-p --python --prompt --app-data --seeder --creator --activators --extra-search-dir --pip --setuptools --wheel"
	viteValued       = "-c --config -m --mode --base --target --assetsDir -l --logLevel"
)

// clearers is searched for the first form that fits. A tool's default folder is its own, so none has a fallback.
// Scaffolders that only write over files of the same name, as nuxi and cookiecutter do, are not here.
// Only a folder that the command names is seen, and not one from the tool's configuration.
var clearers = []clearer{
	{form: form{names: "create-vite", when: "--overwrite", valued: "-t --template", operand: 1}, spares: ".git"},
	{form: form{names: "create-vue", when: "--force", operand: 1}, spares: ".git"},
	{form: form{names: "vue", command: "create", when: "-f --force", unless: "--merge", operand: 1,
		valued: "-p --preset -i --inlinePreset -m --packageManager -r --registry -x --proxy"}},
	{form: form{names: "laravel", command: "new", when: "-f --force", valued: "--branch --organization --database --stack --using", operand: 1}},
	{form: form{names: "giget", when: "--force-clean --forceClean", valued: "--auth --registry", path: "--dir", operand: 2, chdir: "--cwd"}},

	{form: form{names: "venv", when: "--clear", valued: "--prompt", operand: 1}, output: virtualEnv},
	{form: form{names: "virtualenv", when: "--clear", valued: virtualenvValued, operand: 1}, output: virtualEnv},
	{form: form{names: "uv", command: "venv|virtualenv|v", when: "-c --clear", valued: uvValued, operand: 1, chdir: "--directory"}, output: virtualEnv},
	{form: form{names: "uv", command: "venv|virtualenv|v", unless: "--allow-existing --no-clear", valued: uvValued, operand: 1, chdir: "--directory"},
		output: virtualEnv, onlyOutput: true},
	{form: form{names: "conda mamba", command: "env create", when: "--force -y --yes", unless: "-d --dry-run", path: "-p --prefix"}, output: condaEnv},
	{form: form{names: "conda mamba micromamba", command: "create", unless: "-d --dry-run", path: "-p --prefix"}, output: condaEnv, onlyOutput: true},

	{form: form{names: "vite", command: "build", when: "--emptyOutDir", unless: "--no-emptyOutDir", valued: viteValued, path: "--outDir", rooted: true},
		output: bundle, spares: ".git"},
	{form: form{names: "vite", command: "build", unless: "--no-emptyOutDir", valued: viteValued, path: "--outDir", rooted: true},
		output: bundle, spares: ".git", onlyInside: true},
	{form: form{names: "webpack webpack-cli", when: "--output-clean", path: "-o --output-path"}, output: bundle},
	{form: form{names: "ng", command: "build|b", unless: "--no-delete-output-path", path: "--output-path"}, output: output{bundle.names, bundle.markers + " browser"}},
	{form: form{names: "vue-cli-service", command: "build", unless: "--no-clean", path: "--dest"}, output: bundle},
	{form: form{names: "ember", command: "build|b", path: "-o --output-path"}, output: bundle},
	{form: form{names: "expo", command: "export", path: "--output-dir"}, output: output{bundle.names, "_expo metadata.json"}},
	{form: form{names: "tsup tsup-node", when: "--clean", path: "-d --out-dir --outDir"}, output: bundle, spares: ".*"},
	{form: form{names: "tsdown", unless: "--no-clean", path: "-d --out-dir"}, output: bundle},
	{form: form{names: "babel", when: "--delete-dir-on-start", path: "-d --out-dir"}, output: output{bundle.names + " lib", bundle.markers}},

	{form: form{names: "vuepress", command: "build", path: "-d --dest"}, output: site},
	{form: form{names: "vitepress", command: "build", path: "--outDir"}, output: site, spares: ".git"},
	{form: form{names: "astro", command: "build", path: "--outDir", chdir: "--root"}, output: site, spares: ".git"},
	{form: form{names: "docusaurus", command: "build", path: "--out-dir", rooted: true}, output: site},
	{form: form{names: "storybook", command: "build", path: "-o --output-dir"}, output: site},
	{form: form{names: "build-storybook", path: "-o --output-dir"}, output: site},
	{form: form{names: "typedoc", unless: "--no-cleanOutputDir", path: "--out"}, output: site},
	{form: form{names: "sphinx-build", command: "clean", when: "-M", operand: 2}, output: output{"_build build", "doctrees .doctrees .buildinfo"}},
	{form: form{names: "mkdocs", command: "build|gh-deploy", unless: "--dirty", path: "-d --site-dir"}, output: site, spares: ".*"},
	{form: form{names: "jekyll", command: "build|b|serve|server|s|clean", path: "-d --destination"}, output: site, spares: ".git .svn"},
	{form: form{names: "hugo", when: "--cleanDestinationDir", path: "-d --destination", chdir: "-s --source"},
		output: output{"public", site.markers}, spares: ".git"},
	{form: form{names: "zola", command: "build", when: "-f --force", path: "-o --output-dir"}, output: output{"public", site.markers}},
	{form: form{names: "mdbook", command: "build|serve|watch|clean", path: "-d --dest-dir"}, output: output{"book", site.markers}},
	{form: form{names: "pelican", when: "-d --delete-output-directory", path: "-o --output"}, output: output{"output", site.markers}},

	{form: form{names: "cargo", command: "clean", unless: "-n --dry-run -p --package --doc -r --release --profile --target", path: "--target-dir"},
		output: output{"target", "CACHEDIR.TAG .rustc_info.json"}},
	{form: form{names: "pytest py.test", path: "--basetemp"}, output: output{"tmp .tmp temp", "*current test*[0-9] popen-gw*"}},
	{form: form{names: "playwright", command: "test", unless: "--list", path: "--output"}, output: output{"test-results", ".last-run.json"}},
	{form: form{names: "allure", command: "generate", when: "-c --clean", path: "-o --output"}, output: output{"allure-report", site.markers}},
}

func (c call) clearsFolder(name string, words []shell.Word) {
	for i := range clearers {
		tool := &clearers[i]
		args, verb, ok := tool.read(name, words)
		if !ok {
			continue
		}
		if name == "venv" { // It takes any number of folders.
			for _, folder := range args.Operands {
				c.clear(tool, folder)
			}
		} else {
			c.clear(tool, tool.target(args, verb))
		}
		return
	}
}

// clear records the emptying of a folder, unless all that can be in it is the tool's own output.
func (c call) clear(tool *clearer, folder shell.Word) {
	reach := effect.Reach{Tree: true, Named: effect.EnterTarget}
	dir := c.Command.Path(folder)
	if dir == "" {
		// It cannot be looked at, so only a spelling that is never an output folder counts.
		spelled := path.Clean(folder.Text)
		if !folder.Is("") && !tool.onlyOutput && !tool.onlyInside && (strings.Trim(spelled, "./") == "" || hasField("~ $HOME ${HOME} $PWD ${PWD}", spelled)) {
			c.add(effect.Clear, reach, folder)
		}
		return
	}
	entries, _ := os.ReadDir(dir) // What we cannot list, the tool cannot empty.
	if len(entries) == 0 {
		return
	}
	follow := func(file string) string { return c.view.Paths.Follow(file).Path }
	here, there := follow(c.Command.Dir), follow(dir)
	wide := paths.Within(here, there) || paths.Within(follow(c.view.Host.Home()), there)
	inside := !wide && paths.Within(there, here)
	holds := func(patterns string) bool { return slices.ContainsFunc(entries, named(patterns)) }
	marked := holds(tool.output.markers)
	// A project may have an index.html too, or an environment that was made in its top folder.
	isProject := holds("src package.json pyproject.toml") || path.Base(there) == "src"
	switch {
	case tool.onlyOutput && !marked, tool.onlyInside && !inside:
	case inside && hasField(tool.output.names, path.Base(there)), marked && !wide && !isProject:
	case !holds(tool.spares):
		c.add(effect.Clear, reach, folder)
	default:
		for _, entry := range slices.DeleteFunc(entries, named(tool.spares)) {
			c.add(effect.Clear, effect.Reach{Tree: true}, shell.Literal(strings.TrimRight(folder.Text, "/")+"/"+entry.Name()))
		}
	}
}

// named returns the test for whether an entry's name fits one of some patterns.
func named(patterns string) func(fs.DirEntry) bool {
	all := strings.Fields(patterns)
	return func(entry fs.DirEntry) bool { return fitsAny(all, entry.Name()) }
}

func fitsAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name) // A broken pattern fits nothing.
		return fits
	})
}
