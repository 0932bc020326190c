programs: [srm, wipe, scrub, bleachbit]
except:
  - flags: {any: [-h, --version]}
  - {program: [scrub], flags: {any: [-X, --freespace, -n, --dry-run]}}
rules:
  - id: fs:secure_delete
    severity: High
    description: Overwrites the data so that no tool can recover it.
    alternative: trash <file>
    alternative_info: Renames instead of destroying, allowing easy recovery.
    supersedes: [fs:shred, fs:recursively_delete]
    program: [srm, wipe, scrub]
    operands: {any: ["*"]}
    or:
      - {program: [bleachbit], flags: {any: [-s, --shred]}}
    match: [srm -r secrets, wipe notes.txt]
    no_match: [scrub -X /mnt/fill, bleachbit --list]
