package guard_test

import (
	"strings"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
)

// lines returns a situation for each line of a text, all with the same outcome.
func lines(prepare func(box), rules, lost, text string) (all []situation) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.TrimSpace(line)
		all = append(all, situation{line, prepare, line, rules, lost})
	}
	return all
}

func having(files ...string) func(box) { return func(b box) { b.Files(files...) } }

func TestToolsThatWriteOverSecrets(t *testing.T) {
	const rule = "fs:overwrite_precious"
	checkSituations(t, lines(having(".env.local"), rule, ".env.local", `
		vercel env pull
		pnpm vc env pull --environment preview --yes
		cd src && npx vercel@latest --cwd .. env pull
		eas env:pull --environment production
		npx dotenv-vault pull local`))
	checkSituations(t, lines(having(), rule, ".env", `
		vercel env pull --yes .env
		npx dotenv-vault@latest pull
		doppler secrets download --format env .env
		infisical export --output-file=.env
		op inject -fi .env.tpl -o .env
		sops -d --output .env secrets.enc
		gpg --yes -do .env .env.gpg
		age -d -i key.txt -o .env .env.age
		php artisan env:decrypt --force
		aws --profile prod s3api get-object --bucket b --key k .env
		gcloud secrets versions access latest --secret app --out-file .env`))
	checkSituations(t, lines(having("id_rsa"), rule, "id_rsa", `yes | ssh-keygen -t rsa -N '' -f id_rsa`))
	checkSituations(t, lines(having("src/a.tfstate"), rule, "src/a.tfstate", `terraform -chdir=src refresh -state-out=a.tfstate`))
	checkSituations(t, lines(having("id_rsa", ".env.enc"), "", "", `
		vercel env pull
		vercel env pull .env --help
		vercel env ls .env
		mv .env .env.old && vercel env pull .env
		npx dotenv-vault pull staging
		doppler secrets download --no-file --format env
		op inject -i .env -o b.txt
		sops -e --output .env.enc .env
		gpg -o - -d .env
		ssh-keygen -yf id_rsa
		ssh-keygen -p -f id_rsa
		ssh-keygen -t ed25519 -f id_ed25519`))
}

func TestToolsThatEmptyAFolder(t *testing.T) {
	const rule = "fs:clear_folder"
	checkSituations(t, lines(having("work/plan.md"), rule, "work/plan.md", `
		python3 -m venv --clear .venv work
		virtualenv -p python3 --clear work
		uv venv -c --python 3.12 work
		conda env create -f env.yml -p work --yes
		npm create vite@latest work -- --template react --overwrite
		pnpm create vue work --force
		vue create -f work
		laravel new work --force
		sphinx-build -M clean docs work
		npx vite build --outDir work
		npx vite build src --outDir ../work --emptyOutDir
		npx webpack --output-clean -o work
		ng build --output-path=work
		yarn storybook build -o work
		mkdocs build -d work
		bundle exec jekyll build -d work
		hugo --cleanDestinationDir -d work
		cargo +nightly clean --target-dir work
		python -m pytest --basetemp=work`))
	checkSituations(t, []situation{
		{"the repository stays", having(), "npm create vite . -- --overwrite", rule, ".env draft.txt old/src/a.go"},
		{"hidden files stay", having("work/.keep", "work/a.md"), "mkdocs build -d work", rule, "work/a.md"},
		{"a marker in the working folder", having("work/pyvenv.cfg", "work/a.py"), "cd work && uv venv .", rule, "work/a.py work/pyvenv.cfg"},
		{"a marker in a project", having("../b/index.html", "../b/src/a.js"), "vuepress build --dest ../b", rule, "b/index.html b/src/a.js"},
		{"a usual name outside the project", having("../site/a.md"), "mkdocs build -d ../site", rule, "site/a.md"},
		{"through a link", func(b box) { b.Files("../b/a.md"); b.Link("out2", "../b") }, "python -m venv --clear out2", rule, "b/a.md"},
		{"out of sight", having(), `cd "$APP" && uv venv --clear .`, rule, ""},
	})
	checkSituations(t, lines(having("work/plan.md", "env/pyvenv.cfg", "../www/index.html", "dist/a.js"), "", "", `
		python3 -m venv work
		python3 -m venv --clear env
		python3 -m venv --clear absent
		python3 -m venv --clear "$VENV"
		uv venv work
		laravel new work
		sphinx-build -M html docs work
		conda create -y -p work python
		npm create vite@latest work
		mkdir new && cd new && npm create vite . -- --overwrite
		npx vite build --outDir .
		npx vite build --outDir src
		npx vite build --outDir work --emptyOutDir false
		npx vite build --outDir ../www --emptyOutDir
		npx tsup --clean -d dist
		ng build --output-path work --delete-output-path=false
		mkdocs build --dirty -d work
		cargo clean -p app --target-dir work`))
}

func TestCopiesBetweenMachines(t *testing.T) {
	checkSituations(t, lines(having(), "fs:overwrite_remote", "", `
		scp dev.sqlite web:/srv/shop/app.db
		scp -P 2222 b.txt .env web:
		scp .env.production "$HOST":/var/www/example.com
		scp id_rsa web:.ssh
		scp shop.dump web:/srv/shop/shop.dump
		rsync -avz app.db web:/srv/shop/data
		echo 'put app.db' | sftp web:/srv/shop
		docker cp app.db api:/data/
		docker compose -f prod.yml cp .env api:/app/.env
		podman container cp dump.rdb redis:/data
		kubectl -n shop cp app.db shop/api-0:/data/app.db -c api
		gcloud compute scp app.db vm:/srv/ --zone europe-west1-b
		adb -s emulator-5554 push app.db /data/data/shop/databases/
		lxc file push .env web/srv/shop/`))
	checkSituations(t, lines(having(), "fs:overwrite_precious", ".env", `
		docker cp api:/app/.env .
		kubectl cp api-0:/app/.env .env
		gcloud compute scp vm:shop/.env .
		adb pull /sdcard/.env
		sftp web:shop/.env
		aws s3 cp s3://config/prod.env .env`))
	checkSituations(t, lines(having(), "", "", `
		scp b.txt web:/srv/shop/
		scp app.db web:/tmp/
		scp app.db web:/var/backups/shop/app.db
		scp app.db backup-1:/srv/
		scp .env web:/srv/shop/.env.new
		scp app.db web:/srv/app.db.bak
		scp app.db web:/srv/app-2025-01-31.db
		scp app.db "web:/srv/app-$(date +%F).db"
		scp id_rsa.pub web:.ssh
		scp .env.example web:/srv/shop/
		scp web:/srv/shop/app.db .
		rsync -n .env web:shop/
		rsync --backup .env web:shop/
		rsync -a --exclude '*.db' app.db src web:shop/
		printf 'cd /tmp\nput app.db\n' | sftp web
		docker cp shop.dump db:/shop.dump
		docker cp api:/app/.env -
		adb push app.db /data/local/tmp/
		aws s3 cp app.db s3://shop/
		gsutil cp -n gs://config/.env .env`))
}

func TestKeysAndSecretsByName(t *testing.T) {
	for _, name := range []string{"AuthKey_1.p8", ".dev.vars", "terraform.tfvars", "serviceAccountKey.json"} {
		checkSituations(t, lines(having(name), "fs:overwrite_precious", name, "cp README.md "+name))
	}
}

func TestLaravelKey(t *testing.T) {
	env := func(text string) func(box) { return func(b box) { b.Write(".env", text) } }
	checkSituations(t, []situation{
		{"a key in use", env("A=1\r\nAPP_KEY=base64:abc\r\n"), "php artisan key:generate --force", "fs:overwrite_precious", ".env"},
		{"only shown", env("APP_KEY=base64:abc\n"), "php artisan key:generate --show", "", ""},
		{"a new project", env("APP_KEY=\nA=1\n"), "php artisan key:generate", "", ""},
	})
}

func TestFoundFilesMovedIntoOneFolder(t *testing.T) {
	photos := having("in/a/1.jpg", "in/b/1.jpg", "in/b/2.png", "in/a/3.png", "all/keep")
	checkSituations(t, lines(photos, "fs:many_onto_one", "", `
		find in -name '*.jpg' -exec mv {} all \;
		find in -type f -print0 | xargs -0 -I{} mv {} all/`))
	checkSituations(t, lines(photos, "", "", `
		find in -name '*.png' -exec mv {} all \;
		find in -name '*.jpg' -exec mv -n {} all \;
		find in -name '*.jpg' -exec cp {} all \;`))
}

func TestALeaseIsNotOfferedTwice(t *testing.T) {
	b := pushedWork(t)
	fetchedOthers(b)
	for line, want := range map[string]int{"git push -f": 1, "git push --force-with-lease": 0, "git push --force-with-lease=main origin main": 0} {
		if got := report.Of(losstest.Assess(t, b, line)); got.Allowed || len(got.Alternatives) != want {
			t.Errorf("%s: got %+v, want a refusal with %d alternatives", line, got, want)
		}
	}
}
