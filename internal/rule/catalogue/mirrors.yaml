programs: [lftp, robocopy, robocopy.exe]
grammar: {valued: [-c, -e, -u, -p]}
rules:
  - id: fs:mirror_delete
    severity: High
    description: Deletes files at the destination that the source lacks, or a whole folder there.
    alternative: lftp -c 'mirror --dry-run --delete <source> <destination>'
    alternative_info: Lists what would go, and deletes nothing.
    program: [lftp]
    flags: {any: ["-c|-e=*mirror* --delete*|*mirror* -e *|*mirror* -Re *|rm -r*|*; rm -r*"], none: ["-c|-e=*--dry-run*|*--just-print*"]}
    or:
      - {program: [robocopy, robocopy.exe], operands: {any: [/MIR|/mir|/PURGE|/purge], none: [/L|/l]}}
    match: ["lftp -e 'mirror -R --delete dist www; quit' ftp.example.com", robocopy src backup /MIR]
    no_match: ["lftp -e 'mirror -R dist www' ftp.example.com", robocopy src backup /MIR /L]
