programs: [stow, chezmoi]
grammar: {valued: [-t, -d, -S]}
except:
  - flags: {any: [-n, --dry-run, -h, --no, --simulate]}
rules:
  - id: fs:lose_dotfiles
    severity: High
    description: Overwrites or deletes the managed copies of your configuration files.
    alternative: <command> -n -v
    alternative_info: Shows what would change, and changes nothing.
    program: [stow]
    flags: {any: [--adopt]}
    or:
      - {program: [chezmoi], command: purge|destroy|remove|rm}
    match: [stow --adopt zsh, chezmoi purge]
    no_match: [stow -n --adopt zsh, chezmoi apply]
