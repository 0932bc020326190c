version: 2
project_name: shellfirm

before:
  hooks:
    - go run ./internal/release .release

builds:
  - main: ./cmd/shellfirm
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X shellfirm/internal/front/cli.release={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - formats: [tar.gz]
    files:
      - "*.md"
      - docs
      - schemas/*.json
      - {src: .release/completions/*, dst: completions, strip_parent: true}
      - {src: .release/man/*, dst: man, strip_parent: true}

nfpms:
  - formats: [deb]
    description: Checks a shell command before it runs, and says what it would destroy.
    maintainer: The shellfirm maintainers
    section: utils
    suggests: [git]
    contents:
      - {src: .release/completions/shellfirm.bash, dst: /usr/share/bash-completion/completions/shellfirm}
      - {src: .release/completions/_shellfirm, dst: /usr/share/zsh/vendor-completions/_shellfirm}
      - {src: .release/completions/shellfirm.fish, dst: /usr/share/fish/vendor_completions.d/shellfirm.fish}
      - {src: .release/man/*.1, dst: /usr/share/man/man1/}
      - {src: schemas/*.json, dst: /usr/share/shellfirm/schemas/}
      - {src: "*.md", dst: /usr/share/doc/shellfirm/}
      - {src: docs, dst: /usr/share/doc/shellfirm/docs, type: tree}

checksum:
  name_template: checksums.txt
