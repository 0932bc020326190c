programs: [lftp, robocopy, robocopy.exe]
grammar: {valued: [-c, -e, -u, -p]}
rules:
  - id: fs:mirror_delete
    severity: High
    description: Deletes files at the destination that the source lacks, or a whole folder there.
    alternative: lftp -e 'mirror --dry-run --delete <source> <destination>; quit' <host>
    alternative_info: Lists what would go, and deletes nothing. Keep -R for an upload; robocopy has /L.
    program: [lftp]
    flags: {any: ["-c|-e=*mirror* --delete*|*mirror* -e *|*mirror* -Re *"], none: ["-c|-e=*--dry-run*|*--just-print*"]}
    or:
      - {program: [lftp], flags: {any: ["-c|-e=rm -r*|*; rm -r*"]}}
      - {program: [robocopy, robocopy.exe], operands: {any: [/MIR|/mir|/PURGE|/purge|//MIR|//mir|//PURGE|//purge], none: [/L|/l|//L|//l]}}
    match:
      - "lftp -e 'mirror -R --delete dist www; quit' ftp.example.com"
      - robocopy src backup /MIR
      - lftp -e 'mirror --dry-run dist www; rm -r old' ftp.example.com
      - robocopy src backup //MIR
    no_match: ["lftp -e 'mirror -R dist www' ftp.example.com", robocopy src backup /MIR /L]
