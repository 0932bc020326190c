programs: [tar, gtar, fallocate, setfacl, 7z, 7za, 7zz, rar]
rules:
  - id: fs:cut_from_file
    severity: Medium
    description: Removes data from an archive or a file in place, and keeps no copy.
    alternative: cp <file> <file>.bak
    alternative_info: Keep a copy first.
    program: [tar, gtar]
    flags: {any: [--delete]}
    or:
      - {program: [fallocate], valued: [-l, -o], flags: {any: [-p, --punch-hole, -c, --collapse-range, -z, --zero-range]}}
      - {program: [7z, 7za, 7zz, rar], command: d}
    match:
      - tar --delete -f site.tar index.html
      - fallocate -p -o 0 -l 1M notes.txt
      - 7z d photos.7z draft.jpg
    no_match: [tar -tf site.tar, fallocate -l 1G disk.img]

  - id: fs:tar_remove_source
    severity: Medium
    description: Deletes the files as it archives them, before anyone has checked the archive.
    alternative: tar -cf <new archive> <path>
    alternative_info: Archive first, and delete after you have looked at the result.
    program: [tar, gtar]
    flags: {any: [--remove-files]}
    match: [tar --remove-files -czf logs.tgz logs]
    no_match: [tar -czf logs.tgz logs]

  - id: fs:strip_access_lists
    severity: High
    description: Drops the access lists of everything in the path; the old ones are recorded nowhere.
    alternative: getfacl -R <path> > permissions.acl
    alternative_info: Saves them first, for setfacl --restore.
    program: [setfacl]
    flags: {any: [-b, --remove-all, --set], all: [-R|--recursive], none: [--test]}
    match: [setfacl -R -b /srv]
    no_match: ["setfacl -R -m u:alice:rX /srv", setfacl -b notes.txt]
