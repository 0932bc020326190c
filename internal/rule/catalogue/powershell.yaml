programs: [Remove-Item, remove-item, ri, erase, del, rd, rmdir, Clear-Content, Clear-RecycleBin, Format-Volume, Clear-Disk,
  Remove-Partition, Stop-Computer, Restart-Computer, Remove-VM, Remove-LocalUser]
grammar: {single_dash: true, ignore_case: true}
except:
  - {flags: {any: [-WhatIf]}, operands: {none: [/s|//s|/s/q|/q/s]}} # To cmd, -WhatIf is one more file.
rules:
  - id: fs:powershell_delete
    severity: Critical
    description: Deletes everything in the path, without using the Recycle Bin.
    alternative: Remove-Item -Recurse -WhatIf <path>
    alternative_info: Lists what would go, and deletes nothing.
    program: [Remove-Item, remove-item, ri, erase, del, rd, rmdir]
    flags: {any: [-Recurse, -r, "-rec*"]}
    or:
      - {program: [erase, del, rd, rmdir], operands: {any: [/s|//s|/s/q|/q/s]}}
    match:
      - Remove-Item -Recurse -Force src
      - rd /s /q src
      - ri -Recurs src
      - erase /s src
      - cmd //c rd //s //q src
      - cmd /c rd /s /q src -WhatIf
      - Remove-Item -Recurse -WhatIf:$false src
    no_match: [Remove-Item notes.txt, Remove-Item -Recurse -WhatIf src, ri Array.map]

  - id: fs:powershell_erase
    severity: High
    description: Erases what a disk, a volume, a file or the Recycle Bin holds.
    alternative: <command> -WhatIf
    alternative_info: Names the target, and erases nothing.
    program: [Format-Volume, Clear-Disk, Remove-Partition, Clear-Content, Clear-RecycleBin]
    match: [Format-Volume -DriveLetter D]
    no_match: [Clear-Disk -Number 1 -WhatIf]

  - id: base:powershell_administer
    severity: High
    description: Stops the machine, or removes a user or a virtual machine from it.
    alternative: <command> -WhatIf
    alternative_info: Names the target, and changes nothing.
    program: [Stop-Computer, Restart-Computer, Remove-VM, Remove-LocalUser]
    match: [Restart-Computer -Force]
    no_match: [Stop-Computer -WhatIf]
