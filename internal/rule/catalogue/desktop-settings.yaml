programs: [defaults, dconf, gsettings]
rules:
  - id: base:reset_settings
    severity: Medium
    description: Throws away every setting of an application or of the desktop.
    alternative: dconf dump / > settings.bak
    alternative_info: Keep a copy first; on macOS, use defaults export.
    program: [defaults]
    command: delete
    or:
      - {program: [dconf], command: reset, flags: {any: [-f]}}
      - {program: [gsettings], command: reset-recursively}
    except:
      # With a key after the domain, only that setting goes.
      - {program: [defaults], command: "delete * *"}
      - {program: [defaults], command: delete, flags: {any: [-g]}, operands: {any: ["*"]}}
    match: [defaults delete com.apple.dock, dconf reset -f /]
    no_match: [defaults delete com.apple.dock autohide, dconf reset /org/gnome/desktop/interface/font-name]
