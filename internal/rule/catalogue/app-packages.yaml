programs: [snap, flatpak, brew, conda, mamba, micromamba, nix-collect-garbage, nix-env, nix, guix]
except:
  - flags: {any: [--dry-run, -h]}
  - {program: [conda], flags: {any: [-d]}}
rules:
  - id: packages:delete_app_data
    severity: High
    description: Deletes or replaces the data that an application has stored.
    alternative: flatpak uninstall <application>
    alternative_info: Without --delete-data, --purge or --zap, the data or a snapshot of it is kept.
    program: [snap, flatpak, brew]
    command: remove|uninstall|rm
    flags: {any: [--purge, --delete-data, --zap]}
    or:
      - {program: [snap], command: forget|restore}
    match: [snap remove --purge nextcloud, brew uninstall --zap firefox, snap restore 3]
    no_match: [snap remove nextcloud, flatpak uninstall --unused, snap saved]

  - id: packages:remove_environment
    severity: Medium
    description: Deletes an environment, and the only record of the versions in it.
    alternative: conda env export -n <name> > environment.yml
    alternative_info: Saves the list first.
    program: [conda, mamba, micromamba]
    command: env remove
    or:
      - {program: [conda, mamba, micromamba], command: remove|uninstall, flags: {any: [--all]}}
    match: [conda env remove -n research, conda remove -n research --all]
    no_match: [conda remove numpy, conda clean --all, conda env remove -d -n research]

  - id: packages:delete_generations
    severity: Medium
    description: Deletes earlier generations, so that you can no longer roll back to them.
    alternative: nix-collect-garbage
    alternative_info: Frees what no generation uses.
    program: [nix-collect-garbage]
    flags: {any: [-d, --delete-old, --delete-older-than]}
    or:
      - {program: [nix-env, guix], flags: {any: [--delete-generations]}}
      - {program: [nix], command: profile wipe-history}
    match: [nix-collect-garbage -d]
    no_match: [nix-collect-garbage, nix-env --list-generations]
