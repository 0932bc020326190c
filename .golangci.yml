version: "2"
run:
  build-tags: [integration]
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        sys:
          files: ["**/internal/sys/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys]
        lang:
          files: ["**/internal/lang/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang]
        effect:
          files: ["**/internal/effect/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang]
        trace:
          files: ["**/internal/trace/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/trace]
        rule:
          files: ["**/internal/rule/**", "!**/generate/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/rule]
        loss:
          files: ["**/internal/loss/**", "!**/*test/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/loss]
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/rule, shellfirm/internal/loss, shellfirm/internal/policy]
        config:
          files: ["**/internal/config/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/rule, shellfirm/internal/policy]
        undo:
          files: ["**/internal/undo/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/loss]
        guard:
          files: ["**/internal/guard/**", "!$test"]
          list-mode: lax
          deny: [{pkg: shellfirm/internal, desc: see the imports in docs/architecture.md}]
          allow: [shellfirm/internal/sys, shellfirm/internal/lang, shellfirm/internal/effect, shellfirm/internal/trace, shellfirm/internal/rule, shellfirm/internal/loss, shellfirm/internal/policy, shellfirm/internal/config, shellfirm/internal/undo]
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [shellfirm]
