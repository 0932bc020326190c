programs: [cargo, gem, nuget, dotnet, pod, mix, rebar3, gleam, vsce, apm, ppm, conan, anaconda, jf, jfrog, cloudsmith]
except:
  - flags: {any: [-h]}
  - {program: [cargo], command: yank, flags: {any: [--undo]}}
  - {program: [mix], command: hex.retire, flags: {any: [--unretire]}}
  - {program: [conan, jf, jfrog], flags: {any: [--dry-run]}}
rules:
  - id: packages:delete_release
    severity: High
    description: Removes a published release, which breaks the installs that need it.
    program: [gem]
    command: yank
    or:
      - {program: [nuget], command: delete}
      - {program: [dotnet], command: nuget delete}
      - {program: [pod], command: trunk delete}
      - {program: [mix], command: hex.publish, flags: {any: [--revert]}}
      - {program: [rebar3], command: hex publish, flags: {any: [--revert]}}
      - {program: [gleam], command: hex revert}
      - {program: [vsce, apm, ppm], command: unpublish}
      - {program: [conan], command: remove, flags: {any: [-r, --remote]}}
      - {program: [anaconda], command: remove}
      - {program: [jf, jfrog], command: rt del|delete|repo-delete|rdel}
      - {program: [cloudsmith], command: delete|rm}
    match:
      - gem yank shop -v 1.4.0
      - dotnet nuget delete Shop 1.4.0
      - mix hex.publish --revert 1.4.0
      - mix hex.publish --revert 1.4.0 --dry-run
    no_match:
      - dotnet nuget remove source local
      - gem uninstall shop
      - conan remove "zlib/*"
      - jf rt del libs/shop --dry-run

  - id: packages:withdraw_release
    severity: Medium
    description: Withdraws a release from new installs, or marks it as one to avoid.
    program: [cargo]
    command: yank
    or:
      - {program: [mix], command: hex.retire}
      - {program: [rebar3, gleam], command: hex retire}
      - {program: [pod], command: trunk deprecate}
    match: [cargo yank --version 1.4.0]
    no_match: [cargo yank --version 1.4.0 --undo]

  - id: packages:remove_owner
    severity: Medium
    description: Takes away someone's right to publish the package. Only a remaining owner can give it back.
    program: [cargo, gem]
    command: owner
    flags: {any: [-r, --remove]}
    or:
      - {program: [mix], command: hex.owner remove|transfer}
      - {program: [pod], command: trunk remove-owner}
    match: [cargo owner --remove ana]
    no_match: [cargo owner --add ana]
